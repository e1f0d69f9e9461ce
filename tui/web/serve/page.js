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

addEventListener("click", takeKeys);
document.querySelector("button").addEventListener("click", () => location.reload());
