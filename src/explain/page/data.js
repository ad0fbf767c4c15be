// What the program computed, and how its numbers are spelled. Nothing in the page solves anything.
/* exported report, colourOf, counted, endOf, grouped, percent, numbers, ranksOf, byRank */
"use strict";

const report = JSON.parse(document.getElementById("data").textContent);
report.nodes.forEach((node, index) => Object.assign(node, { index, label: report.names[node.name] }));

const PALETTE = ["#4a72e0", "#f0a030", "#2fae8f", "#e0629a", "#8f6be0", "#43b5dd", "#8cb93c", "#e5734a"];
const OTHER_COLOUR = "#a6adbd";

const colourOf = (group) => PALETTE[group] || OTHER_COLOUR;
const grouped = (count) => count.toLocaleString("en");
const counted = (count, noun) => `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;

function percent(share) {
  if (share !== 0 && Math.abs(share) < 1e-5) return "≈0%";
  return `${(100 * share).toFixed(Math.abs(share) >= 0.1 || share === 0 ? 1 : Math.abs(share) >= 0.001 ? 2 : 3)}%`;
}

// The end of a path tells more than its start.
function endOf(label, longest) {
  const letters = [...label];
  if (letters.length <= longest) return label;
  const tail = letters.slice(1 - longest).join("");
  return `…${tail.slice(Math.max(tail.slice(0, -4).indexOf("/"), 0))}`;
}

// Long lists of numbers are strings with no more digits than are needed, which keeps the page small.
const numbers = (text) => text.split(" ").map(Number);
const ranksOf = (snapshot) => numbers(snapshot.ranks);

// The sort is stable, and the nodes come in the order in which the command line breaks ties.
const byRank = (ranks) => [...report.nodes].sort((a, b) => ranks[b.index] - ranks[a.index]);
