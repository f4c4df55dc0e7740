// Plays a video or recording: the file itself if the browser can, or else a converted stream.

import { call, urlOf } from "../lib/api.js";
import { button, icon } from "../lib/controls.js";
import { fill, h } from "../lib/dom.js";
import { clock, complaint } from "../lib/format.js";

/**
 * A player does not tell why the server refused it, so this asks again.
 * @param {Item} item
 * @param {number} seconds
 */
async function whyNot(item, seconds) {
  const asking = new AbortController();
  const answer = call(`items/${item.item}/stream`, { seconds }, { signal: asking.signal });
  const reason = await answer.then(() => "Download it for another player.", complaint);
  asking.abort();
  return `This browser cannot play it. ${reason}`;
}

/**
 * A stream has no length and counts from its own start, so a slider seeks by asking for another.
 * @param {HTMLMediaElement} media
 * @param {Item} item
 * @param {number} start in seconds
 * @param {(reason: string) => void} onFailure
 * @returns {HTMLElement} the slider and its clock
 */
function playConverted(media, item, start, onFailure) {
  const length = item.duration ?? 0;
  const slider = h("input", { type: "range", max: Math.floor(length), "aria-label": "Position" });
  const time = h("span");
  let isHeld = false;
  /** @param {number} seconds */
  function show(seconds) {
    slider.valueAsNumber = Math.floor(seconds);
    slider.ariaValueText = time.textContent = `${clock(seconds)} / ${clock(length)}`;
  }
  /** @param {number} seconds */
  function playFrom(seconds) {
    [start, isHeld] = [seconds, false];
    media.src = urlOf(item.item, "stream", start);
    show(start);
  }
  slider.oninput = () => {
    isHeld = true;
    show(slider.valueAsNumber);
  };
  slider.onchange = () => playFrom(Math.max(0, Math.min(slider.valueAsNumber, length - 0.5)));
  slider.onpointerup = (event) => {
    isHeld = false;
    event.stopPropagation(); // it is no swipe
  };
  media.ontimeupdate = () => isHeld || show(start + media.currentTime);
  media.onloadeddata = null;
  // The server breaks off a stream that has been paused for long.
  media.onerror = () => {
    if (media.currentTime > 1) playFrom(start + media.currentTime);
    else whyNot(item, start).then(onFailure);
  };
  media.classList.add("converted");
  playFrom(start);
  return h("div", { class: "row seek" }, slider, time);
}

/**
 * @param {Item} item
 * @param {number} seconds
 * @param {HTMLElement} caption takes the controls that the browser lacks
 * @param {(reason: string) => void} onFailure
 */
export function player(item, seconds, caption, onFailure) {
  const src = `${urlOf(item.item, "file")}#t=${seconds}`;
  const poster = urlOf(item.item, "thumbnail", seconds);
  const settings = { src, controls: true, autoplay: true, onerror: convert };
  const media =
    item.kind === "video"
      ? h("video", { ...settings, poster, playsInline: true })
      : h("audio", settings);
  function convert() {
    fill(caption, playConverted(media, item, media.currentTime || seconds, onFailure));
  }
  if (media instanceof HTMLVideoElement) {
    // A browser that lacks one of two codecs plays the other, and reports no error.
    media.onloadeddata = () =>
      media.videoWidth ? fill(caption, button("No sound? Convert it", convert)) : convert();
    return media;
  }
  const cover = h("img", { src: poster, alt: "", onerror: () => cover.replaceWith(icon("sound")) });
  return h("div", { class: "sound" }, cover, media);
}

/**
 * A player that is only taken off the page keeps its connection, and so its conversion.
 * @param {HTMLElement} parent
 */
export function stopPlayers(parent) {
  for (const media of parent.querySelectorAll("video, audio"))
    if (media instanceof HTMLMediaElement) {
      media.removeAttribute("src");
      media.load();
    }
}
