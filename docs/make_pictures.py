"""Drives the real app and writes the manual's screenshots and recording."""

import asyncio
from pathlib import Path

import matplotlib
from PIL import Image, ImageDraw, ImageFont
from rich.cells import cell_len

from banditscope.engine import load_scenario
from banditscope.engine.inputs.scenario import E4_DEMO
from banditscope.tui.app.app import BanditscopeApp

FOLDER = Path(__file__).parent / "pictures"
COLUMNS, ROWS, WIDTH, HEIGHT = 120, 36, 9, 18
FONTS = {
    bold: ImageFont.truetype(str(Path(matplotlib.get_data_path(), "fonts", "ttf", name)), 15)
    for bold, name in ((False, "DejaVuSansMono.ttf"), (True, "DejaVuSansMono-Bold.ttf"))
}
BRAILLE_DOTS = ((0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3))
# (keys, seconds on screen, the name of a screenshot to keep)
SCRIPT = (
    ("", 1.5, ""),
    ("down down", 1.5, ""),
    ("right", 2.5, ""),
    ("down down", 1.5, ""),
    ("right", 3, "e4"),
    ("e", 3, ""),
    ("escape right", 2.5, ""),
    ("p right", 2, ""),
    ("right", 1.5, ""),
    ("right", 2, ""),
    ("right", 2.5, "ap-ucb"),
    ("end", 3, ""),
)


def picture(app: BanditscopeApp) -> Image.Image:
    image = Image.new("RGB", (COLUMNS * WIDTH, ROWS * HEIGHT))
    pen = ImageDraw.Draw(image)
    for row, strip in enumerate(app.screen._compositor.render_strips()):
        x, y = 0, row * HEIGHT
        for text, style, _ in strip:
            ink, paper = (colour.get_truecolor() if colour else (0, 0, 0) for colour in (style.color, style.bgcolor))
            pen.rectangle((x, y, x + cell_len(text) * WIDTH, y + HEIGHT), fill=tuple(paper))
            for character in text:
                if "\u2800" <= character <= "\u28ff":  # the font has no braille
                    for across, down in (dot for bit, dot in enumerate(BRAILLE_DOTS) if ord(character) >> bit & 1):
                        left, top = x + 1 + 4.5 * across, y + 1 + 4.5 * down
                        pen.rectangle((left, top, left + 1.5, top + 1.5), fill=tuple(ink))
                elif character == "\u0302":  # a hat, over the character before
                    pen.text((x - WIDTH, y - 2), "ˆ", tuple(ink), FONTS[False])
                else:
                    font = FONTS[bool(style.bold) and not "\u2500" <= character < "\u25a0"]
                    pen.text((x, y), character, tuple(ink), font)
                x += cell_len(character) * WIDTH
    return image


async def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    app, frames = BanditscopeApp(load_scenario(E4_DEMO)), []
    async with app.run_test(size=(COLUMNS, ROWS)) as pilot:
        for keys, _, name in SCRIPT:
            await pilot.press(*keys.split())
            while not app.first.session.settled:
                await pilot.pause(0.05)
            await pilot.pause(0.2)
            frames.append(picture(app).quantize(128))
            if name:
                frames[-1].save(FOLDER / f"{name}.png", optimize=True)
    durations = [1000 * seconds for _, seconds, _ in SCRIPT]
    frames[0].save(
        FOLDER / "tour.gif", save_all=True, append_images=frames[1:], duration=durations, loop=0, optimize=True
    )


if __name__ == "__main__":
    asyncio.run(main())
