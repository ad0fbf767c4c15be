// Where the circles lie. Each stop's layout starts from the first one, so that circles move only as far as they must.
/* global d3, report */
/* exported Layout */
"use strict";

class Layout {
  // `aspect` is the canvas's width over its height. The mean circle has the radius 10.
  constructor(ranks, aspect) {
    const sum = ranks.reduce((a, b) => a + b, 0) || 1;
    this.radius = (rank) => 10 * Math.sqrt((ranks.length * rank) / sum);
    this.pull = { x: aspect ** -0.55, y: aspect ** 0.55 };
    this.gap = ranks.length <= 12 ? 9 : 4;
    this.homes = this.placeGroups(ranks);
    this.first = this.settle(ranks, this.scatter(), 1, 300);
  }

  // Positions and radii for other ranks.
  adapt(ranks) {
    return this.settle(ranks, this.first, 0.15, 70);
  }

  placeGroups(ranks) {
    const discs = report.groups.map((_, turn) => ({
      x: 100 * Math.sqrt(turn) * Math.cos(2.4 * turn + 1) * this.pull.y,
      y: 100 * Math.sqrt(turn) * Math.sin(2.4 * turn + 1) * this.pull.x,
      area: 0,
    }));
    for (const node of report.nodes) discs[node.group].area += (this.radius(ranks[node.index]) + this.gap) ** 2;
    d3.forceSimulation(discs)
      .force("collide", d3.forceCollide((disc) => 1.3 * Math.sqrt(disc.area) + (disc.area > 0 ? 16 : 0)).iterations(4))
      .force("x", d3.forceX().strength(0.05 * this.pull.x ** 2))
      .force("y", d3.forceY().strength(0.05 * this.pull.y ** 2))
      .stop()
      .tick(300);
    return discs;
  }

  // A spiral around each group's home, with its highest node in the middle.
  scatter() {
    const placed = report.groups.map(() => 0);
    return report.nodes.map(({ group }) => {
      const turn = placed[group]++;
      const distance = 16 * Math.sqrt(turn + 0.5);
      const home = this.homes[group];
      return { x: home.x + distance * Math.cos(2.4 * turn), y: home.y + distance * Math.sin(2.4 * turn) };
    });
  }

  settle(ranks, from, heat, ticks) {
    const circles = report.nodes.map(({ index, group }) => ({
      x: from[index].x,
      y: from[index].y,
      r: this.radius(ranks[index]),
      home: this.homes[group],
      degree: 0,
    }));
    const links = report.links
      .filter(([source, target]) => source !== target)
      .map(([source, target]) => ({ source: circles[source], target: circles[target] }));
    for (const { source, target } of links) {
      source.degree++;
      target.degree++;
    }
    const hasGroups = report.groups.length > 1;
    const grip = ({ source, target }) =>
      (source.home === target.home ? (hasGroups ? 0.25 : 0.6) : 0.015) / Math.min(source.degree, target.degree);
    const length = ({ source, target }) => source.r + target.r + 4 * this.gap;
    const homing = (axis) => (hasGroups ? 0.2 : 0.09 * this.pull[axis]);
    d3.forceSimulation(circles)
      .alpha(heat)
      .force("links", d3.forceLink(links).distance(length).strength(grip))
      .force("charge", d3.forceManyBody().strength(hasGroups ? -22 : ranks.length <= 12 ? -400 : -40))
      .force("x", d3.forceX((circle) => circle.home.x).strength(homing("x")))
      .force("y", d3.forceY((circle) => circle.home.y).strength(homing("y")))
      .force("collide", d3.forceCollide((circle) => circle.r + this.gap).iterations(2))
      .stop()
      .tick(ticks);
    return circles;
  }
}
