"use strict";
// Paints the app's panels as SVG. Lines, bars and dots are drawn as shapes, so that no font can push them out of place.

const WIDTH = 10, HEIGHT = 20, BASELINE = 15.5;  // of a cell
const HAT = "\u0302";

// For each character of a line, the sides of its cell that it reaches: left, right, up and down.
const ARMS = {
  "─": "lr", "│": "ud", "┌": "rd", "┐": "ld", "└": "ru", "┘": "lu", "├": "udr", "┤": "udl", "┬": "lrd", "┴": "lru",
  "┼": "lrud", "╵": "u", "╷": "d", "━": "lr", "┃": "ud", "┈": "lr", "┄": "lr", "╌": "lr", "┊": "ud",
};
const BRAILLE_DOTS = [[0, 0], [0, 1], [0, 2], [1, 0], [1, 1], [1, 2], [0, 3], [1, 3]];  // by bit

function svgElement(name, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  return element;
}

function htmlElement(name, classes, html = "") {
  return Object.assign(document.createElement(name), { className: classes, innerHTML: html });
}

// The kind and the path of a character's shape, in the cell whose corner is at x and y. Null if it is text.
function shapeOf(character, x, y) {
  const box = (left, top, width, height) => `M${x + left} ${y + top}h${width}v${height}h${-width}z`;
  const code = character.codePointAt(0);
  if (code >= 0x2800 && code <= 0x28ff) {
    const dots = BRAILLE_DOTS.filter((_, bit) => (code >> bit) & 1);
    return ["dots", dots.map(([across, down]) => `M${x + 2.5 + 5 * across} ${y + 2.5 + 5 * down}h0`).join("")];
  }
  if (character in ARMS) {
    const ways = { l: `h${-WIDTH / 2}`, r: `h${WIDTH / 2}`, u: `v${-HEIGHT / 2}`, d: `v${HEIGHT / 2}` };
    const kind = "━┃".includes(character) ? "thick" : "┈┄╌┊".includes(character) ? "dotted" : "thin";
    return [kind, [...ARMS[character]].map((side) => `M${x + WIDTH / 2} ${y + HEIGHT / 2}${ways[side]}`).join("")];
  }
  const high = "▁▂▃▄▅▆▇█".indexOf(character) + 1, wide = "▏▎▍▌▋▊▉".indexOf(character) + 1;  // in eighths
  if (high) return ["solid", box(0, HEIGHT * (1 - high / 8), WIDTH, HEIGHT * high / 8)];
  if (wide) return ["solid", box(0, 0, WIDTH * wide / 8, HEIGHT)];
  if (character === "▔") return ["solid", box(0, 0, WIDTH, 1.5)];
  if ("░▒".includes(character)) return ["solid shade", box(0, 0, WIDTH, HEIGHT)];
  return null;
}

function paintRun([column, text, cells, classes, meaning], row, actionFor) {
  const group = svgElement("g", { class: classes });
  const left = column * WIDTH, top = row * HEIGHT;
  const paths = {};
  group.append(svgElement("rect", { class: "paper", x: left, y: top, width: cells * WIDTH, height: HEIGHT }));

  let letters = "", centres = [];
  if (text.length === cells) {
    [...text].forEach((character, place) => {
      const shape = shapeOf(character, left + place * WIDTH, top);
      if (shape) paths[shape[0]] = (paths[shape[0]] ?? "") + shape[1];
      letters += shape ? " " : character;
      centres.push(left + (place + 0.5) * WIDTH);
    });
  } else {  // one character, which is wide or has marks on it
    letters = text.replace(HAT, "");
    centres = [left + cells * WIDTH / 2];
    if (text.includes(HAT)) paths.thin = `M${left + 2} ${top + ("μxaw".includes(letters) ? 4.8 : 1.8)}l3 -2.6l3 2.6`;
  }
  for (const [kind, d] of Object.entries(paths)) group.append(svgElement("path", { class: kind, d }));
  if (letters.trim()) {
    group.appendChild(svgElement("text", { x: centres.join(" "), y: top + BASELINE })).textContent = letters;
  }

  const action = actionFor(meaning);
  if (action) {
    group.classList.add("clickable");
    Object.assign(group.dataset, meaning);
    group.addEventListener("click", action);
  }
  return group;
}

function paintBlock([[x, y, width, height], lines, title, note, isLit], actionFor) {
  const block = htmlElement("div", title ? `block panel ${isLit ? "lit" : ""}` : "block");
  block.style.cssText = `--x: ${x}; --y: ${y}; --width: ${width}; --height: ${height}`;
  const columns = title ? width - 4 : width;
  const svg = svgElement("svg", { viewBox: `0 0 ${columns * WIDTH} ${Math.max(lines.length, 1) * HEIGHT}` });
  lines.forEach((runs, row) => svg.append(...runs.map((run) => paintRun(run, row, actionFor))));
  block.append(svg);
  if (title) block.append(htmlElement("h3", "", title), htmlElement("div", "note", note));
  return block;
}

// `actionFor` takes what some cells stand for, such as {number: "Z"}, and gives what a click on them does, if anything.
function paintBoard(blocks, isWide, actionFor) {
  const board = htmlElement("div", `board ${isWide ? "wide" : "phone"}`);
  board.style.setProperty("--columns", blocks[0][0][2]);
  board.style.setProperty("--rows", Math.max(...blocks.map(([[, y, , height]]) => y + height)));
  board.append(...blocks.map((block) => paintBlock(block, actionFor)));
  return board;
}
