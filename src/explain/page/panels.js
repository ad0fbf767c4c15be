// The lists and the table. Labels go in through text() alone.
/* global d3, report, byRank, colourOf, counted, endOf, grouped, numbers, percent */
/* exported showLeaders, showGroups, showDrains, showTable, showOrigin */
"use strict";

// Each row has a name, a share, a colour and perhaps a second share, which is marked on its bar.
function showBars(list, rows) {
  const longest = Math.max(...rows.map((row) => Math.max(row.share, row.mark || 0))) || 1;
  const length = (share) => `${(100 * Math.max(share, 0)) / longest}%`;
  const lines = d3.select(list).selectAll(".row").data(rows).join((enter) => {
    const line = enter.append("div").attr("class", "row");
    line.append("span").attr("class", "name");
    const track = line.append("div").attr("class", "track");
    track.append("div").attr("class", "fill");
    track.filter((row) => "mark" in row).append("div").attr("class", "mark");
    line.append("span").attr("class", "value");
    return line;
  });
  lines.attr("title", (row) => row.hint || row.name);
  lines.select(".name").text((row) => row.name);
  lines.select(".fill").style("width", (row) => length(row.share)).style("background", (row) => row.colour);
  lines.select(".mark").style("left", (row) => length(row.mark));
  lines.select(".value").text((row) => percent(row.share));
  return lines;
}

function showLeaders(ranks, choose) {
  const rows = byRank(ranks)
    .slice(0, report.leaders)
    .map(({ index, label, group }) => ({
      index,
      name: endOf(label, 30),
      hint: label,
      share: ranks[index],
      colour: colourOf(group),
    }));
  showBars("#top", rows).on("click", (row) => choose(row.index));
}

function showGroups(snapshot) {
  const rows = report.groups.map(({ name, nodes }, group) => ({
    name: report.names[name],
    hint: `${report.names[name]}: ${counted(nodes, "node")}, ${percent(nodes / report.size.nodes)} of all`,
    share: snapshot.groups[group],
    mark: nodes / report.size.nodes,
    colour: colourOf(group),
  }));
  showBars("#groups", rows);
}

function showDrains(snapshot) {
  const { dead_ends: deadEnds, traps, trapped, without_in_links: unlinked } = report.size;
  const rows = [
    [counted(deadEnds, "dead end"), snapshot.dead_ends, "A dead end has no links out."],
    [
      counted(traps, "trap") + (traps > 0 ? `, with ${counted(trapped, "node")}` : ""),
      snapshot.traps,
      report.nodes.some((node) => node.in_body)
        ? "One is the body of the graph, and is not marked."
        : "A trap's links stay inside; only a jump gets out.",
    ],
    [`${counted(unlinked, "node")} without in-links`, snapshot.without_in_links, "No link leads to such a node."],
  ];
  const blocks = d3.select("#drains").selectAll("div").data(rows).join("div").text(null);
  const heads = blocks.append("strong");
  heads.append("span").text(([name]) => name);
  heads.append("b").text(([, rank]) => percent(rank));
  blocks.append("p").attr("class", "note").text(([, , meaning]) => meaning);
}

function showTable(ranks, places, search, chosen, choose) {
  const wanted = search.trim().toLowerCase();
  const rows = byRank(ranks).filter((node) => node.label.toLowerCase().includes(wanted));
  const lines = d3.select("#rows").selectAll("tr").data(rows).join((enter) => {
    const line = enter.append("tr").attr("tabindex", 0);
    line.append("td").attr("class", "number place");
    const label = line.append("td").attr("class", "label");
    for (const part of ["i", "span", "em"]) label.append(part);
    for (const column of ["rank", "wide in", "wide out"]) line.append("td").attr("class", `number ${column}`);
    return line;
  });
  lines
    .classed("chosen", (node) => node.index === chosen)
    .on("click", (node) => choose(node.index))
    .on("keydown", (node) => d3.event.key === "Enter" && choose(node.index));
  lines.select(".place").text((node) => grouped(places[node.index]));
  lines.select("i").style("background", (node) => colourOf(node.group));
  lines.select("span").attr("title", (node) => node.label).text((node) => node.label);
  lines.select("em").text((node) => (node.out === 0 ? "dead end" : node.trapped ? "trap" : ""));
  lines.select(".rank").text((node) => ranks[node.index].toFixed(9));
  lines.select(".in").text((node) => grouped(node.in));
  lines.select(".out").text((node) => grouped(node.out));

  const isWhole = report.nodes.length === report.size.nodes;
  d3.select("#found").text(
    `${wanted ? `${rows.length} of ` : ""}${counted(report.nodes.length, isWhole ? "node" : "drawn node")}.` +
      (isWhole ? "" : " For any other, run pr_gpu explain --node LABEL."),
  );
}

function showOrigin(node, rank, origin) {
  const [jumps, deadEnds, otherLinks, unsettled, ...links] = numbers(origin.parts);
  const parts = [
    ["jumps", jumps, "var(--faint)"],
    ["dead ends", deadEnds, "var(--faint)"],
    ...origin.sources.map((name, index) => [`← ${endOf(report.names[name], 28)}`, links[index], "var(--accent)"]),
  ];
  const others = node.in - links.length;
  if (others > 0) parts.push([counted(others, "other link"), otherLinks, "var(--accent)"]);
  if (Math.abs(unsettled) > 1e-9) parts.push(["not yet settled", unsettled, "var(--alarm)"]);
  d3.select("#origin-name").text(node.label);
  d3.select("#origin-facts").text(`has the rank ${rank.toPrecision(6)} and ${counted(node.in, "in-link")}`);
  showBars("#parts", parts.map(([name, part, colour]) => ({ name, share: rank > 0 ? part / rank : 0, colour })));
}
