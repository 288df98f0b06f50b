// Building elements and wording numbers. Text only ever enters the page as text nodes and attributes.
"use strict";

/** h("td.number", {title: "..."}, children...). Functions are listeners; false and null are left out. */
function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  if (children[0]?.constructor === Object) {
    for (const [name, value] of Object.entries(children.shift())) {
      if (typeof value === "function") element.addEventListener(name.slice("on".length), value);
      else if (value !== false && value != null) element.setAttribute(name, value);
    }
  }
  return fill(element, children);
}

function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity)) if (child !== false && child != null) element.append(child);
  return element;
}

/** A select from [value, text] pairs. */
function menu(attributes, options, chosen) {
  return h("select", attributes, options.map(([value, text]) => h("option", { value, selected: value === chosen }, text)));
}

/** Draws `size` of the things at a time, so that thousands of lessons never stall the page. */
function paged(container, things, size, draw) {
  let shown = 0;
  const more = h("button.more", { onclick: showMore });
  function showMore() {
    container.append(...things.slice(shown, shown + size).flatMap((thing, i) => draw(thing, shown + i)));
    shown += size;
    more.textContent = `Show more (${count(things.length - shown)} left)`;
    more.hidden = shown >= things.length;
  }
  showMore();
  return more;
}

/** Makes the container one tab stop, inside which two arrow keys, Home and End move between `selector`. */
function arrowKeys(container, selector, back, forward) {
  const stops = () => [...container.querySelectorAll(selector)];
  let current = stops()[0];
  current?.setAttribute("tabindex", 0);
  container.addEventListener("focusin", ({ target }) => {
    if (!target.matches(selector)) return;
    current.tabIndex = -1;
    (current = target).tabIndex = 0;
  });
  container.addEventListener("keydown", (event) => {
    if (!event.target.matches(selector)) return;
    const all = stops();
    const here = all.indexOf(event.target);
    const next = all[{ [back]: here - 1, [forward]: here + 1, Home: 0, End: all.length - 1 }[event.key]];
    if (!next) return;
    event.preventDefault();
    next.focus();
  });
  return container;
}

function announce(...message) {
  const status = document.getElementById("status");
  fill(status, h("p", message), h("button", { onclick: () => fill(status) }, "Close"));
}

const NUMBERS = new Intl.NumberFormat("en", { maximumFractionDigits: 1 });
const count = NUMBERS.format;
const plural = (n, noun) => `${count(n)} ${noun}${n === 1 ? "" : "s"}`;
const capital = (text) => text[0].toUpperCase() + text.slice(1);
const percent = (part, whole) => `${Math.round((100 * part) / (whole || 1))}%`;
const extent = (part, whole) => `${(100 * part) / (whole || 1)}%`;
const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
const most = (numbers) => numbers.reduce((a, b) => Math.max(a, b), 0);
const naturally = new Intl.Collator("en", { numeric: true }).compare;
const MINUTE = 60000;

/** 4:05, or 1:04:05. */
function clock(milliseconds) {
  const seconds = Math.round(Math.abs(milliseconds) / 1000);
  const two = (n) => String(Math.floor(n % 60)).padStart(2, "0");
  const minutes = seconds < 3600 ? Math.floor(seconds / 60) : `${Math.floor(seconds / 3600)}:${two(seconds / 60)}`;
  return `${milliseconds < 0 ? "−" : ""}${minutes}:${two(seconds)}`;
}

function duration(milliseconds) {
  if (milliseconds >= 180 * MINUTE) return `${count(Math.round(milliseconds / MINUTE / 60))} hours`;
  if (milliseconds >= MINUTE) return `${Math.round(milliseconds / MINUTE)} min`;
  return `${Math.round(milliseconds / 1000)} s`;
}
