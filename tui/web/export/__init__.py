"""One HTML file. Its words are text, and its pictures are the app's own panels, which `cells.js` paints."""
