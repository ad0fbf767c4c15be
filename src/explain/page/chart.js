// Δ by power step, on a logarithmic scale.
/* global d3 */
/* exported showChart */
"use strict";

// `step` is marked, unless it is 0.
function showChart({ beta, deltas }, step) {
  const svg = d3.select("#chart");
  const { width, height } = svg.node().getBoundingClientRect();
  const [left, right, top, bottom] = [42, width - 14, 8, height - 22];
  const [lowest, highest] = [-15, Math.log10(2)];
  const last = Math.max(deltas.length, 5);
  const x = (t) => left + ((right - left) * t) / last;
  const y = (delta) => top + ((bottom - top) * (highest - Math.max(Math.log10(delta), lowest))) / (highest - lowest);
  const line = (points) => `M${points.map(([t, delta]) => `${x(t)},${y(delta)}`).join("L")}`;
  const multiples = (stride, most) => Array.from({ length: Math.floor(most / stride) + 1 }, (_, i) => i * stride);
  const tick = (atX, atY, anchor) => svg.append("text").attr("x", atX).attr("y", atY).attr("text-anchor", anchor);

  svg.selectAll("*").remove();
  for (const power of multiples(3, -lowest)) {
    const level = y(10 ** -power);
    svg.append("line").attr("x1", left).attr("x2", right).attr("y1", level).attr("y2", level);
    tick(left - 6, level + 4, "end").text(power > 0 ? `1e−${power}` : "1");
  }
  const stride = [1, 2, 5, 10, 20, 50].find((size) => x(size) - x(0) >= 48) || 100;
  for (const t of multiples(stride, last)) tick(x(t), height - 5, "middle").text(t);
  svg.append("path").attr("class", "bound").attr("d", line(multiples(1, last).map((t) => [t, 2 * beta ** t])));
  svg.append("path").attr("d", line(deltas.map((delta, index) => [index + 1, delta])));
  if (step > 0) svg.append("circle").attr("cx", x(step)).attr("cy", y(deltas[step - 1])).attr("r", 4);
}
