// Puts the page together. Each part follows the address (lib/address.js) and the state of the index
// (lib/library.js) by itself.

import { comparison } from "./dupes/compare.js";
import { duplicates } from "./dupes/list.js";
import { results } from "./grid/results.js";
import { followAddress } from "./lib/address.js";
import { h } from "./lib/dom.js";
import { followLibrary } from "./lib/library.js";
import { toasts } from "./lib/toast.js";
import { panel } from "./search/panel.js";
import { dropZone } from "./search/pictures.js";
import { banners } from "./shell/banners.js";
import { header } from "./shell/header.js";
import { help } from "./shell/help.js";
import { sidebar } from "./shell/sidebar.js";
import { viewer } from "./viewer/viewer.js";

const main = h("main", {}, banners, results, duplicates);
document.body.append(header, panel, sidebar, main, viewer, comparison, help, dropZone, toasts);
await followLibrary();
followAddress();
