"""What the tests of the pages ask a browser."""

PHONE = {"viewport": {"width": 360, "height": 740}, "is_mobile": True, "has_touch": True}
OVERFLOW = "document.documentElement.scrollWidth - document.documentElement.clientWidth"
IS_COVERED = """() => {
    const box = document.activeElement.getClientRects()[0];
    const top = document.elementFromPoint(box.left + 4, box.top + box.height / 2);
    return !document.activeElement.contains(top);
}"""
_CONTRASTS = """all => all.map(it => {
    const light = colour => colour.match(/[\\d.]+/g).slice(0, 3).map(part => part / 255)
        .map(part => part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4)
        .reduce((sum, part, at) => sum + part * [0.2126, 0.7152, 0.0722][at], 0.05);
    let back = it;
    while (getComputedStyle(back).backgroundColor == "rgba(0, 0, 0, 0)") back = back.parentElement;
    const ratio = light(getComputedStyle(it).color) / light(getComputedStyle(back).backgroundColor);
    return Math.max(ratio, 1 / ratio);
})"""


def contrast(page, selector):
    """The lowest, as WCAG measures it."""
    return min(page.locator(selector).evaluate_all(_CONTRASTS))
