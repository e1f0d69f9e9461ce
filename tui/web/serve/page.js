"use strict";
// Runs before textual-serve's script, which reads the terminal's attributes and opens the socket.

const COLUMNS = 122, ROWS = 36;  // that the app is at its best with
const CELL_WIDTH = 0.61, CELL_HEIGHT = 1.2;  // as shares of the font's size

const terminal = document.getElementById("terminal");
const token = new URLSearchParams(location.search).get("token");
terminal.dataset.sessionWebsocketUrl = `${location.origin.replace("http", "ws")}/visit/${token}`;

const fitting = Math.min(innerWidth / COLUMNS / CELL_WIDTH, innerHeight / ROWS / CELL_HEIGHT);
const forTheSmallScreen = innerWidth / 82 / CELL_WIDTH;
terminal.dataset.fontSize = Math.floor(Math.min(Math.max(fitting, 13), forTheSmallScreen));

const takeKeys = () => terminal.querySelector("textarea")?.focus();

// That script keeps its socket to itself, and the server says on it why a visit has ended.
window.WebSocket = class extends WebSocket {
  constructor(address) {
    super(address);
    this.addEventListener("open", takeKeys);
    this.addEventListener("close", ({ reason }) => {
      document.getElementById("why").textContent = reason || "The connection to the server was lost.";
    });
  }
};

// Many fonts set the hat of θ̂ beside its letter. The terminal paints on a canvas, so the hat is drawn there by hand.
const fillText = CanvasRenderingContext2D.prototype.fillText;
CanvasRenderingContext2D.prototype.fillText = function (text, x, y) {
  const letter = text.replace("\u0302", "");
  fillText.call(this, letter, x, y);
  if (letter === text) return;
  const { width, actualBoundingBoxAscent } = this.measureText(letter);
  const middle = x + width / 2, foot = y - actualBoundingBoxAscent - 0.08 * width, size = 0.28 * width;
  Object.assign(this, { strokeStyle: this.fillStyle, lineWidth: width / 8 });
  this.stroke(new Path2D(`M${middle - size} ${foot}l${size} ${-0.8 * size}l${size} ${0.8 * size}`));
};

addEventListener("click", takeKeys);
document.querySelector("button").addEventListener("click", () => location.reload());
