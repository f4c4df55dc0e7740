// An item's tags, to add to and take from.

import { hrefOfQuery } from "../lib/address.js";
import { call, getItem } from "../lib/api.js";
import { iconButton } from "../lib/controls.js";
import { fill, h, onKeys } from "../lib/dom.js";
import { followLibrary } from "../lib/library.js";
import { toast } from "../lib/toast.js";
import { categoriesWith } from "../search/suggestions.js";

const MOST_SUGGESTIONS = 8;

/** @param {Item} item */
export function tagEditor({ item, tags }) {
  const list = h("ul", { class: "chips", "aria-label": "Tags" });
  const known = h("datalist", { id: "known-tags" });
  const field = h("input", {
    placeholder: "Add a tag",
    "aria-label": "Add a tag",
    enterKeyHint: "done",
  });
  field.setAttribute("list", known.id);

  /**
   * @param {"PUT" | "DELETE"} method
   * @param {string} tag
   */
  async function change(method, tag) {
    await call("tags", { tag, item }, { method });
    fill(list, ...(await getItem(item)).tags.map(chip));
    followLibrary();
  }

  /** @param {{name: string}} tag */
  function chip({ name }) {
    const remove = iconButton("close", `Remove the tag ${name}`, async () => {
      await change("DELETE", name);
      field.closest("dialog")?.focus();
      toast(`Removed the tag “${name}”.`, () => change("PUT", name));
    });
    const link = h(
      "a",
      { class: "face", href: hrefOfQuery({ category: name }) },
      h("span", {}, name),
    );
    return h("li", { class: "chip" }, link, remove);
  }

  async function add() {
    const tag = field.value.trim();
    if (!tag) return;
    field.value = "";
    await change("PUT", tag).catch((error) => {
      field.value ||= tag;
      throw error;
    });
  }

  field.oninput = () =>
    fill(
      known,
      ...categoriesWith(field.value)
        .slice(0, MOST_SUGGESTIONS)
        .map(({ name }) => new Option(name)),
    );
  onKeys(field, { Enter: add, Escape: () => field.closest("dialog")?.focus() });
  return h("div", { class: "tags" }, fill(list, ...tags.map(chip)), field, known);
}
