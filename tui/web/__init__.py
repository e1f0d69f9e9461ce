"""The browser: `export/` writes a page that stands alone, and `serve/` gives the live app to visitors."""
