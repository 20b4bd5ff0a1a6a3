// Plotly, fetched the first time that a view needs it.
import { Refusal } from "./api.js";
import { colour } from "./colours.js";
import { h } from "./dom.js";

/** @type {Promise<any> | undefined} */
let loading;

/** @returns {Promise<any>} */
export function loadPlotly() {
  const digest = new URL(import.meta.url).pathname.split("/").at(-3);
  loading ??= new Promise((resolve, reject) => {
    const onload = () => resolve(/** @type {any} */ (window).Plotly);
    const onerror = () => {
      loading = undefined;
      reject(new Refusal({ cause: "The charts could not be loaded. Check the connection, and try again." }));
    };
    document.head.append(h("script", { src: `plotly/${digest}.js`, onload, onerror }));
  });
  return loading;
}

export const PLOTLY_CONFIG = { displaylogo: false, responsive: true, displayModeBar: false };

/** A Plotly template in the present theme, for `layout.template`. */
export function plotlyTemplate() {
  const axis = { gridcolor: colour.line, zerolinecolor: colour.edge, linecolor: colour.edge, automargin: true };
  const font = { family: getComputedStyle(document.body).fontFamily, size: 12, color: colour.muted };
  const clear = "rgba(0,0,0,0)";
  return { layout: { font, paper_bgcolor: clear, plot_bgcolor: clear, xaxis: axis, yaxis: axis } };
}

/** Plotly reads some HTML in labels. @param {string} text */
export const plain = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
