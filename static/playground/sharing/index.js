// Share, Export, and the kinds of link that are more than a spec. The work is in modules fetched on first use.
import { byId, h } from "../../lib/dom.js";
import { addOpener } from "../address.js";
import { allowed } from "../restrictions.js";
import { isPlaygroundLink, presentAs, presentationIn } from "./presentation.js";

const menu = h("div", { popover: true, class: "menu export-menu", id: "export-menu" });
menu.addEventListener("beforetoggle", async ({ newState }) => newState === "open" && (await import("./menu.js")).fillMenu(menu));

byId("masthead-actions").append(
  h("button", { class: "opens", popovertarget: menu.id, "data-control": "export", title: "Save this run as a picture, a file or code, or open another" }, "Export"),
  menu,
  h("button", { "data-control": "share", title: "Get a link, a QR code or an embed for this run", onclick: async () => (await import("./share.js")).share() }, "Share"),
);

addOpener(async (address) => {
  if (isPlaygroundLink(address) || address.searchParams.has("share") || address.searchParams.has("run")) {
    await (await import("./opening.js")).openLink(address);
    return true;
  }
  presentAs(presentationIn(address));
  return false;
});

addEventListener("paste", async ({ target, clipboardData }) => {
  if (target instanceof Element && target.closest("input:not([type=range]), textarea, dialog")) return;
  const address = URL.parse(clipboardData?.getData("text").trim() ?? "");
  if (address && isPlaygroundLink(address) && allowed("export")) await (await import("./opening.js")).openPasted(address.href);
});

// It listens first, or a run file would be taken for a table.
document.addEventListener("drop", async (event) => {
  const [file] = event.dataTransfer?.files ?? [];
  if (!file?.name.endsWith(".json") || !allowed("export")) return;
  event.preventDefault();
  await (await import("./opening.js")).openFile(file);
});

if (document.body.classList.contains("embed")) await import("./embed.js");
