// The drawing of the link graph, and of the surfer on it.
/* global d3, report, Layout, byRank, colourOf, counted, endOf, percent, ranksOf */
/* exported GraphView */
"use strict";

const MARGIN = 26;
const MOST_LABELS = 18;
const TRAIL_MOVES = 8;

// A slight bend keeps a link apart from its reverse. It runs from rim to rim.
function arc(from, to, curve = 0.12) {
  if (from === to) {
    const reach = Math.min(8 + from.r, 1.2 * MARGIN);
    const [x, y] = [0.3 * from.r + 2, from.y - 0.97 * from.r];
    const [wide, top] = [x + reach / 2, y - reach];
    return `M${from.x - x},${y}C${from.x - wide},${top} ${from.x + wide},${top} ${from.x + x},${y - 2}`;
  }
  const bend = {
    x: (from.x + to.x) / 2 + curve * (to.y - from.y),
    y: (from.y + to.y) / 2 - curve * (to.x - from.x),
  };
  const rim = ({ x, y, r }) => {
    const part = (r + 2) / (Math.hypot(bend.x - x, bend.y - y) || 1);
    return `${x + part * (bend.x - x)},${y + part * (bend.y - y)}`;
  };
  return `M${rim(from)}Q${bend.x},${bend.y} ${rim(to)}`;
}

// The fewest last parts of a page's address that tell it from the other drawn ones. Other labels stay whole.
function shortLabel({ label }) {
  if (!/\.html?$|:\/\//.test(label)) return endOf(label, 24);
  const parts = label.split("/");
  const ends = parts.map((_, index) => parts.slice(-index - 1).join("/"));
  const isOwn = (end) =>
    end !== "" && !report.nodes.some((other) => other.label !== label && `/${other.label}`.endsWith(`/${end}`));
  return endOf((ends.find(isOwn) || label).replace(/(.)\.html?$/, "$1"), 24);
}

class GraphView {
  constructor(choose) {
    this.svg = d3.select("#graph");
    this.svg.classed("sparse", report.links.length <= 120);
    this.svg.style("--link-opacity", Math.min(0.9, 8 / Math.sqrt(report.links.length + 1)));
    this.links = d3.select("#links").selectAll("path").data(report.links).join("path");
    if (report.groups.length > 1) this.links.style("--link", ([, target]) => colourOf(report.nodes[target].group));
    this.circles = d3.select("#nodes").selectAll("circle").data(report.nodes).join("circle");
    this.circles
      .attr("fill", (node) => colourOf(node.group))
      .classed("dead-end", (node) => node.out === 0)
      .classed("trapped", (node) => node.trapped)
      .on("click", (node) => choose(node.index))
      .append("title");
    const hidden = report.size.nodes - report.nodes.length;
    d3.select("#elsewhere").attr("display", hidden > 0 ? null : "none");
    d3.select("#elsewhere text").text(counted(hidden, "other node"));
    this.timer = d3.timer(() => this.timer.stop());
  }

  resize() {
    // In a hidden frame it has no size.
    const box = document.getElementById("canvas").getBoundingClientRect();
    const [width, height] = [Math.max(box.width, 200), Math.max(box.height, 200)];
    if (width === this.width && height === this.height) return;
    if (width !== this.width) {
      this.layout = new Layout(ranksOf(report.stops[report.chosen].result), width / height);
      this.layouts = new Map([[report.stops[report.chosen], this.layout.first]]);
    }
    Object.assign(this, { width, height, spots: null, elsewhere: { x: 20, y: height - 24, r: 18 } });
    d3.select("#elsewhere").attr("transform", `translate(${this.elsewhere.x},${this.elsewhere.y})`);
  }

  // The circles on the screen: where the stop puts them, and as large as `ranks` makes them.
  project(stop, ranks) {
    if (!this.layouts.has(stop)) this.layouts.set(stop, this.layout.adapt(ranksOf(stop.result)));
    const circles = this.layouts.get(stop);
    const extent = (of, axis) => {
      const low = Math.min(...of.map((circle) => circle[axis] - circle.r));
      const high = Math.max(...of.map((circle) => circle[axis] + circle.r));
      return { middle: (low + high) / 2, size: high - low };
    };
    const fit = (of) =>
      Math.min((this.width - 2 * MARGIN) / extent(of, "x").size, (this.height - 2 * MARGIN) / extent(of, "y").size);
    const scale = Math.min(fit(circles), fit(this.layout.first), 5);
    const [x, y] = [extent(circles, "x").middle, extent(circles, "y").middle];
    return circles.map((circle, index) => ({
      x: this.width / 2 + scale * (circle.x - x),
      y: this.height / 2 + scale * (circle.y - y),
      r: Math.max(2, scale * this.layout.radius(ranks[index])),
    }));
  }

  // `walk` is the surfer's moves so far, and `lit` a node whose in-links stand out.
  show({ stop, ranks, walk, lit }) {
    this.resize();
    const visited = new Set(walk.map((move) => move.node));
    this.circles
      .classed("chosen", (node) => node.index === lit)
      .classed("unvisited", (node) => walk.length > 0 && !visited.has(node.index))
      .select("title")
      .text((node) => `${node.label}\n${percent(ranks[node.index])} of the rank`);
    this.links.classed("lit", ([, target]) => target === lit);

    const to = this.project(stop, ranks);
    const isStill = !this.spots || matchMedia("(prefers-reduced-motion: reduce)").matches;
    const from = this.spots;
    const labelled = this.chooseLabels(to, ranks, lit);
    const paint = (elapsed) => {
      const part = isStill ? 1 : 1 - (1 - Math.min(elapsed / 400, 1)) ** 3;
      const mix = (index, key) => from[index][key] + part * (to[index][key] - from[index][key]);
      const between = (_, index) => ({ x: mix(index, "x"), y: mix(index, "y"), r: mix(index, "r") });
      this.spots = part === 1 ? to : to.map(between);
      this.paintGraph(labelled);
      this.paintWalk(walk, part);
      if (part === 1) this.timer.stop();
    };
    this.timer.restart(paint);
    paint(0);
  }

  // A label lies on its circle, unless it would hide that whole.
  placeLabel(spot, text) {
    const half = 3.4 * [...text].length;
    const x = Math.min(Math.max(spot.x, half), this.width - half);
    return { x, y: half < spot.r || spot.r > 6 ? spot.y + 4 : spot.y + spot.r + 12, half };
  }

  // The highest nodes, as far as their labels do not touch.
  chooseLabels(spots, ranks, lit) {
    const taken = [];
    const most = Math.min(MOST_LABELS, this.width / 45);
    const order = byRank(ranks).slice(0, 2 * MOST_LABELS);
    for (const node of lit === null ? order : [report.nodes[lit], ...order]) {
      const text = shortLabel(node);
      const box = this.placeLabel(spots[node.index], text);
      const touches = ({ x, y, half }) => Math.abs(x - box.x) < half + box.half + 4 && Math.abs(y - box.y) < 18;
      if (taken.length < most && !taken.some(touches)) taken.push({ ...box, text, index: node.index });
    }
    return taken;
  }

  paintGraph(labelled) {
    const spots = this.spots;
    this.circles
      .attr("cx", (node) => spots[node.index].x)
      .attr("cy", (node) => spots[node.index].y)
      .attr("r", (node) => spots[node.index].r);
    this.links.attr("d", ([source, target]) => arc(spots[source], spots[target]));
    d3.select("#labels")
      .selectAll("text")
      .data(labelled.map(({ text, index }) => ({ text, ...this.placeLabel(spots[index], text) })))
      .join("text")
      .attr("x", (label) => label.x)
      .attr("y", (label) => label.y)
      .text((label) => label.text);
  }

  // The surfer has gone `part` of the way of the last move.
  paintWalk(walk, part) {
    const recent = walk.slice(-TRAIL_MOVES - 1);
    const spots = recent.map((move) => this.spots[move.node] || this.elsewhere);
    const trail = d3
      .select("#trail")
      .selectAll("path")
      .data(recent.slice(1))
      .join("path")
      .attr("d", (move, index) => arc(spots[index], spots[index + 1], move.by === "link" ? undefined : 0.3))
      .attr("class", (move) => (move.by === "link" ? "follow" : "jump"))
      .attr("opacity", (_, index) => 0.72 ** (recent.length - 2 - index));
    if (walk.length === 0) return;
    const path = trail.nodes().pop();
    const { x, y } = path ? path.getPointAtLength(part * path.getTotalLength()) : spots[0];
    d3.select("#surfer").attr("cx", x).attr("cy", y);
  }
}
