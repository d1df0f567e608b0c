import base64
import io

import numpy as np
import pytest
from PIL import Image, ImageSequence

from gd_lab.player import assets

ENCODE = """async ([module, width, height, frames]) => {
  const { GifEncoder } = await import(module);
  const pixels = frames.map((frame) => Uint32Array.from(frame));
  const gif = new GifEncoder(width, height, pixels);
  for (const [i, frame] of pixels.entries()) gif.add(frame, i / 10);
  return btoa(Array.from(await gif.file(1).bytes(), (byte) => String.fromCharCode(byte)).join(""));
}"""


def frames(gif):
    return [np.array(frame.convert("RGB")) for frame in ImageSequence.Iterator(gif)]


def start(tab):
    tab.page.get_by_role("button", name="Animation").click()


def saved(tab, most_bytes=5e6):
    with tab.page.expect_download(timeout=60_000) as download:
        start(tab)
    assert download.value.suggested_filename == "descent.gif"
    content = download.value.path().read_bytes()
    assert len(content) < most_bytes
    return Image.open(io.BytesIO(content))


def sharing(open_tab, path, **options):
    tab = open_tab(path, reduced_motion="reduce", **options)
    tab.press("Share")
    return tab


def test_frames_of_few_colours_are_read_back_exactly(open_tab, server):
    """Noise fills LZW's table several times, and short frames end at every width of a code."""
    tab, rng = open_tab(), np.random.default_rng(0)
    colours = rng.integers(256, size=(200, 3))
    for width, height in [(150, 100), (1, 1), *((width, 1) for width in range(250, 262))]:
        first = rng.integers(200, size=(height, width))
        second = first.copy()
        second[height // 2 :, : width // 2 + 1] += 1
        sent = [colours[each % 200] for each in (first, first, second)]
        packed = [(each @ [1, 1 << 8, 1 << 16] + (255 << 24)).ravel().tolist() for each in sent]
        module = f"{server.url}{assets.folder()}/gif_encoder.js"
        text = tab.page.evaluate(ENCODE, [module, width, height, packed])
        gif = Image.open(io.BytesIO(base64.b64decode(text)))
        assert [frame.info["duration"] for frame in ImageSequence.Iterator(gif)] == [200, 800]
        assert np.array_equal(frames(gif), sent[1:])


@pytest.mark.parametrize(
    "path",
    [
        "?preset=first&epochs=8",
        "?preset=first&epochs=8&surface=on",
        "compare?epochs=2",
        "learning_rate",
        "more_features?data=houses&epochs=8",
        "landscapes?preset=himmelblau&epochs=8&start=-1,2",
    ],
)
def test_a_dark_phone_saves_a_light_slide_on_which_the_plots_move(open_tab, path):
    gif = saved(sharing(open_tab, path, size=(390, 844), color_scheme="dark"))
    assert (gif.size, gif.info["loop"]) == ((1280, 720), 0)
    first, *_, last = frames(gif)
    assert first[0, 0].tolist() == [255, 255, 255]
    for half in (np.s_[120:400, :640], np.s_[120:400, 640:]):
        assert (first[half] != last[half]).any()


@pytest.mark.parametrize("stop", ["Cancel", "Close"])
def test_a_stopped_gif_is_not_saved_and_the_next_one_is(open_tab, stop):
    tab, held, downloads = sharing(open_tab, "?preset=first&epochs=8"), [], []
    tab.page.on("download", lambda download: downloads.append(download))
    tab.page.route("**/gif.js", lambda route: held.append(route))
    with tab.page.expect_request("**/gif.js"):
        start(tab)
    tab.page.get_by_role("progressbar", name="Making the GIF").wait_for()
    tab.press(stop)
    if stop == "Close":
        tab.page.get_by_role("dialog").wait_for(state="detached")
        tab.press("Share")
    held[0].continue_()
    saved(tab)
    assert len(downloads) == 1
    assert tab.page.locator(".gd-slide").count() == 0
    assert tab.step == 0


def test_frames_are_left_out_to_keep_within_the_size(open_tab):
    tab, script = sharing(open_tab, "?preset=sgd"), assets.contents()["gif.js"]
    smaller = script.replace(b"4_000_000", b"160_000")
    assert smaller != script
    tab.page.route(
        "**/gif.js", lambda route: route.fulfill(body=smaller, content_type="text/javascript")
    )
    assert saved(tab, most_bytes=220_000).n_frames > 2


def test_a_name_that_xml_cannot_hold_does_not_stop_it(open_tab):
    assert saved(sharing(open_tab, "?table=a%01%3Cb%3E,y;1,2;2,5;3,6&epochs=3")).n_frames > 1


def test_where_nothing_moves_share_says_so(open_tab):
    tab = sharing(open_tab, "?solver=svd")
    start(tab)
    tab.says("Nothing moves here")
