// The run on show as curl, a command line and Python.
import { request } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { count } from "../../lib/format.js";
import { openDialog } from "../../lib/overlays.js";
import { pause, runOnShow } from "../run.js";
import { state } from "../store.js";
import { codeBox, copyButton } from "./copying.js";

const FORMS = { python: "Python", cli: "Command line", curl: "curl" };

export async function showCode() {
  if (state.playing) await pause();
  const { spec, changes, epoch, batch } = runOnShow();
  const begun = epoch > 0 || batch > 0;
  const query = new URLSearchParams({ server: new URL(".", location.href).href });
  const snippets = await request(`api/snippets?${query}`, { body: { ...spec, changes, ...(begun && { epochs: epoch, batch }) } });
  const sections = Object.entries(FORMS).map(([form, title]) => {
    const box = codeBox(title, Math.min(7, snippets[form].split("\n").length + (form === "curl" ? 1 : 0)));
    box.value = snippets[form];
    return h("section", {}, h("div", { class: "with-button" }, h("h3", {}, title), copyButton(box, "Copy", "quiet accent")), box);
  });
  const lead = begun ? `Each trains this very run up to epoch ${count(epoch)}, with the same numbers.` : "Each trains this run from the start, with the same numbers.";
  openDialog("This run as code", { width: 760, class: "sharing" }, h("p", {}, lead), ...sections);
}
