"""What the pictures share."""

import threading

INK, LINE = "#1d1c1d", "#8a8f98"
drawing = threading.Lock()  # matplotlib's fonts are shared, and not safe to use from two threads


def drawable(text: str) -> str:
    """Return the text with a box for each character that the bundled font lacks, where matplotlib would warn."""
    from matplotlib.font_manager import findfont, get_font

    font = get_font(findfont("DejaVu Sans"))
    return "".join(letter if font.get_char_index(ord(letter)) else "□" for letter in text)
