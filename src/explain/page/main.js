// The controls. Each changes the state, and all that is shown follows from that.
/* global d3, report, GraphView, counted, grouped, ranksOf */
/* global showChart, showDrains, showGroups, showLeaders, showOrigin, showTable */
"use strict";

const PACE = { steps: 550, surfer: 750 }; // milliseconds a moment

const state = { stop: report.chosen, scene: "ranks", moment: 0, isPlaying: false, chosen: null, search: "" };
const graph = new GraphView(choose);
let nextMoment;

function choose(node) {
  update({ chosen: node === state.chosen ? null : node });
}

function lastMoment() {
  const { frames, walk } = report.stops[state.stop];
  return { ranks: 1, steps: frames.length, surfer: walk.length }[state.scene] - 1;
}

function describeStep(stop, step) {
  if (step === 0) return "Step 0: all rank starts where jumps land.";
  return `Step ${step} moved the ranks by Δ = ${stop.deltas[step - 1].toExponential(2)}.`;
}

function describeWalk(walk) {
  const { by, name } = walk[walk.length - 1];
  const verbs = { start: "starts at", link: "follows a link to", jump: "jumps to", dead_end: "leaves a dead end for" };
  const links = walk.filter((move) => move.by === "link").length;
  const tally = `${counted(links, "link")}, ${counted(walk.length - 1 - links, "jump")}`;
  return `${tally}. The surfer ${verbs[by]} ${report.names[name]}`;
}

function showDamping({ beta, converged, result, delta }) {
  d3.select("#beta").property("value", state.stop).attr("aria-valuetext", beta);
  d3.select("#beta-value").text(beta);
  d3.select("#beta-note").text(
    beta < 1
      ? `The surfer follows a link ${Number((100 * beta).toPrecision(10))}% of the time, or else jumps.`
      : `The surfer never jumps by chance. This stop takes ${result.step} power steps.`,
  );
  d3.select("#unsettled")
    .property("hidden", converged)
    .text(`Not converged: the last step moved the ranks by ${delta.toPrecision(2)}.`);
}

function showControls() {
  d3.selectAll("#scenes button").attr("aria-pressed", (_, index, all) => all[index].dataset.scene === state.scene);
  d3.select("#stage").classed("surfing", state.scene === "surfer");
  d3.select("#transport").property("hidden", state.scene === "ranks");
  d3.select("#play").text(state.isPlaying ? "Pause" : "Play");
  d3.select("#moment").attr("max", lastMoment()).property("value", state.moment);
}

function update(change) {
  Object.assign(state, change);
  state.moment = Math.min(state.moment, lastMoment());
  state.isPlaying = state.isPlaying && state.moment < lastMoment();
  clearTimeout(nextMoment);
  if (state.isPlaying) nextMoment = setTimeout(() => update({ moment: state.moment + 1 }), PACE[state.scene]);

  const stop = report.stops[state.stop];
  const frame = state.scene === "steps" ? stop.frames[state.moment] : null;
  const walk = state.scene === "surfer" ? stop.walk.slice(0, state.moment + 1) : [];
  const snapshot = frame || stop.result;
  const [ranks, result] = [ranksOf(snapshot), ranksOf(stop.result)];
  const explained = state.chosen === null ? result.indexOf(Math.max(...result)) : state.chosen;

  showControls();
  showDamping(stop);
  showLeaders(ranks, choose);
  showGroups(snapshot);
  showDrains(snapshot);
  showChart(stop, frame ? frame.step : stop.deltas.length);
  showTable(result, stop.places, state.search, explained, (node) => update({ chosen: node }));
  showOrigin(report.nodes[explained], result[explained], stop.origins[explained]);
  d3.select("#caption").text(frame ? describeStep(stop, frame.step) : walk.length > 0 ? describeWalk(walk) : "");
  graph.show({ stop, ranks, walk, lit: state.chosen });
}

function showHeadings() {
  const { nodes, edges } = report.size;
  const [lines, links] = [report.links.length, report.links_among_drawn];
  const drawn = [];
  if (report.nodes.length < nodes) {
    const which = `the highest at β = ${report.stops[report.chosen].beta}, and the top ${report.leaders} at each stop`;
    drawn.push(`Drawn: ${report.nodes.length} of ${grouped(nodes)} nodes (${which}), with their whole-graph ranks.`);
  }
  if (lines < links) drawn.push(`Lines: each node's largest in-links, ${grouped(lines)} of ${grouped(links)}.`);
  document.title = `PageRank of ${report.title}`;
  d3.select("#title").text(report.title);
  d3.select("#facts").text([counted(nodes, "node"), counted(edges, "link"), ...report.notes].join(" · "));
  d3.select("#drawn").text(drawn.join(" "));
  d3.select("#licences").text(report.licences);
  d3.select("main").classed("ungrouped", report.groups.length < 2);
  d3.select("#beta").attr("max", report.stops.length - 1);
  for (const { beta } of report.stops) d3.select("#beta-stops").append("span").text(Number(beta.toFixed(3)));
}

d3.select("#beta").on("input", () => update({ stop: Number(d3.event.target.value) }));
d3.select("#moment").on("input", () => update({ moment: Number(d3.event.target.value), isPlaying: false }));
d3.select("#search").on("input", () => update({ search: d3.event.target.value }));
d3.selectAll("#scenes button").on("click", () =>
  update({ scene: d3.event.target.dataset.scene, moment: 0, isPlaying: true }),
);
d3.select("#play").on("click", () =>
  update({ isPlaying: !state.isPlaying, moment: state.moment < lastMoment() ? state.moment : 0 }),
);
d3.select(window).on("resize", () => update({}));

showHeadings();
update({});
