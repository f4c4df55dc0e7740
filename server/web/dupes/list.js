// The view of duplicates. It deletes nothing: it only shows, dismisses and lists them.

import { failure } from "../grid/nothing.js";
import { address, go, hrefWith, onAddress } from "../lib/address.js";
import { call, itemList } from "../lib/api.js";
import { copy } from "../lib/clipboard.js";
import { button, emptyState, progressBar } from "../lib/controls.js";
import { fill, h } from "../lib/dom.js";
import { bytes, counted } from "../lib/format.js";
import { sleep, turns } from "../lib/pace.js";
import { toast } from "../lib/toast.js";
import { groupCard, listOf } from "./group.js";

const CARDS_AT_ONCE = 30;
const RETRY = 200;

/** @type {Group[]} */
let groups = [];
/** @type {Set<Group>} */
const dismissed = new Set();
const remaining = () => groups.filter((group) => !dismissed.has(group));
const nextTurn = turns();

const summary = h("small", { role: "status" });
const similar = h("input", { type: "checkbox" });
similar.onchange = () => go(hrefWith({ similar: similar.checked ? "true" : "" }));
const copyAll = button(
  "Copy the list",
  () => copy(remaining().map(listOf).join("\n"), counted(remaining().length, "group")),
  "copies",
);
const cards = h("div", { class: "groups" });
const notice = h("div", { class: "notice" });

export const duplicates = h(
  "section",
  { class: "duplicates", hidden: true },
  h(
    "header",
    {},
    h("div", {}, h("h1", {}, "Duplicates"), summary),
    h("label", { class: "row" }, similar, "Similar shots too"),
    copyAll,
  ),
  cards,
  notice,
);

function summarize() {
  const left = remaining();
  const waste = bytes(left.reduce((total, group) => total + group.waste, 0));
  fill(
    summary,
    left.length > 0 &&
      `${counted(left.length, "group")} · ${waste} in copies · nothing here deletes a file`,
  );
  fill(
    notice,
    !left.length &&
      emptyState("check", "No duplicates", h("p", {}, "Every picture is there just once.")),
  );
  copyAll.disabled = !left.length;
}

/**
 * @param {Group} group
 * @param {HTMLElement} card
 * @param {boolean} dismiss
 */
async function setDismissed(group, card, dismiss) {
  await call("dismissals", itemList(group.files.map(({ item }) => item)), {
    method: dismiss ? "PUT" : "DELETE",
  });
  if (dismiss) dismissed.add(group);
  else dismissed.delete(group);
  card.hidden = dismiss;
  (dismiss ? card.nextElementSibling : card)
    ?.querySelector("button")
    ?.focus({ preventScroll: true });
  summarize();
  addCards();
  if (dismiss) toast("These will not be grouped again.", () => setDismissed(group, card, false));
}

function addCards() {
  const { scrollTop, scrollHeight, clientHeight } = duplicates;
  if (scrollTop + 3 * clientHeight < scrollHeight) return;
  for (const group of groups.slice(
    cards.childElementCount,
    cards.childElementCount + CARDS_AT_ONCE,
  )) {
    /** @type {HTMLElement} */
    const card = cards.appendChild(groupCard(group, () => setDismissed(group, card, true)));
  }
}

/**
 * @param {AbortSignal} turn
 * @returns {Promise<Group[]>}
 */
async function findGroups(turn) {
  /** @type {Dupes | Progress | undefined} */
  let answer;
  while (!turn.aborted) {
    fill(
      notice,
      emptyState(
        "copies",
        "Looking for duplicates…",
        progressBar(/** @type {Progress} */ (answer)),
      ),
    );
    answer = await call("dupes", { similar: String(similar.checked) });
    if (answer && "groups" in answer) return answer.groups;
    await sleep(RETRY);
  }
  return [];
}

async function load() {
  const turn = nextTurn();
  duplicates.hidden = address().get("view") !== "dupes";
  similar.checked = address().get("similar") === "true";
  groups = [];
  dismissed.clear();
  fill(cards);
  summarize();
  if (duplicates.hidden) return;
  try {
    const found = await findGroups(turn);
    if (turn.aborted) return;
    groups = found;
    summarize();
    addCards();
  } catch (error) {
    if (!turn.aborted) fill(notice, failure(error, load));
  }
}

duplicates.onscroll = addCards;
onAddress(load);
