"""Getting to the voice page, each dead end on the way, and the user's own images."""

import re
import signal

from playwright.sync_api import expect

from bench.scripted_server import say
from harness import CHECKOUT
from voice_helpers import TABLET_NAME, spoken
from web_helpers import Site, closed_url

pytest_plugins = ["browser_helpers", "voice_helpers"]

# A browser that has had no tap. Playwright's own calls count as taps, so the real block cannot be had.
BLOCK_SOUND = """
const resume = AudioContext.prototype.resume;
AudioContext = class extends AudioContext {
    constructor() { super(); this.suspend(); }
    resume() { return window.event?.type === "click" ? resume.call(this) : new Promise(() => {}); }
};"""


def restart(voice_rig, **settings):
    voice_rig.user.configure(**voice_rig.speech.settings | {"edge.enabled": True, "edge.port": 0} | settings)
    voice_rig.site = voice_rig.enter_context(Site(voice_rig.user, "daemon", "--port", voice_rig.site.port))


def test_the_chat_and_the_page_lead_to_each_other_and_the_token_opens_it(voice_rig):
    site = voice_rig.start()
    tab = voice_rig.open(f"{site.url}/voice?token=wrong")
    tab.page.get_by_label("Access token").fill(site.token)
    tab.button("Open").click()
    tab.expect_phase("asleep")
    expect(tab.page).to_have_url(f"{site.url}/voice")
    tab.page.get_by_role("link", name="Chat").click()
    tab.page.get_by_role("link", name="Voice").click()
    tab.expect_phase("asleep")


def test_it_reconnects_by_itself_and_says_when_devices_are_not_served(voice_rig):
    voice_rig.server.script.append(say("[Neutral] Here."))
    tab = voice_rig.open()
    tab.turn("Camera")
    voice_rig.site.stop(signal.SIGKILL)
    expect(tab.alert).to_contain_text("The connection is lost")
    tab.type("Are you there?")
    expect(tab.box).to_have_value("Are you there?")
    restart(voice_rig)
    tab.expect_phase("muted")
    tab.box.press("Enter")
    expect(tab.replies).to_have_text(["Here."])

    assert voice_rig.site.stop() == 0
    restart(voice_rig, **{"edge.enabled": False})
    expect(tab.page.get_by_role("main")).to_contain_text("[edge]\nenabled = true")
    assert tab.live_tracks() == []


def test_the_pairing_code_leads_a_tablet_to_the_page_over_tls(voice_rig):
    tab = voice_rig.open()
    tab.button("Pair a device").click()
    expect(tab.dialog).to_contain_text('host = "0.0.0.0"')
    tab.button("Close").click()

    # Tests listen on loopback alone, where no other device can be reached.
    pairing = voice_rig.site.get("/api/pairing") | {"reachable": True}
    tab.page.route("**/api/pairing", lambda route: route.fulfill(json=pairing))
    tab.button("Pair a device").click()
    expect(tab.dialog).to_contain_text(pairing["fingerprint"])
    drawn = tab.dialog.locator(".qr path").evaluate(
        """(path, side) => Array.from({length: side}, (_, y) => Array.from({length: side},
            (_, x) => +path.isPointInFill(new DOMPoint(x + 0.5, y + 0.5))).join(""))""",
        len(pairing["qr"]),
    )
    assert drawn == pairing["qr"]

    voice_rig.server.script.append(say("[Neutral] Here."))
    tablet = voice_rig.open(pairing["url"], ignore_https_errors=True, viewport={"width": 360, "height": 640})
    tablet.expect_phase("asleep")
    expect(tablet.page.get_by_role("link")).to_have_count(0)
    tablet.turn("Camera")
    tablet.type("Hello?")
    expect(tablet.replies).to_have_text(["Here."])
    expect(tablet.button("End")).to_be_in_viewport(ratio=1)


def test_a_microphone_that_cannot_be_had_names_the_remedy(voice_rig):
    site = voice_rig.start(**{"web.host_names": [TABLET_NAME]})
    tab = voice_rig.open(permissions=[])
    tab.switch("Microphone").click()
    expect(tab.alert).to_contain_text("Allow it in this site's settings")
    expect(tab.switch("Microphone")).not_to_be_checked()

    tab.page.goto(f"http://{TABLET_NAME}:{site.port}/voice?token={site.token}")
    tab.switch("Microphone").click()
    expect(tab.alert).to_contain_text(f"https://{TABLET_NAME}:{site.port}/voice")


def test_with_no_speech_server_the_page_names_the_remedy(voice_rig):
    voice_rig.media.sound(spoken("Hello there"))
    with closed_url() as url:
        voice_rig.start(**{"speech.stt_url": url})
        tab = voice_rig.open()
        tab.turn("Microphone")
        expect(tab.alert).to_contain_text(re.compile("stt_url|local-automata speech"))
    tab.expect_phase("ready")


def test_blocked_sound_waits_for_a_tap_and_the_captions_do_not(voice_rig):
    voice_rig.server.script.append(say("[Neutral] Time to stretch. Up you get."))
    tab = voice_rig.open()
    tab.page.add_init_script(BLOCK_SOUND)
    tab.page.reload()
    tab.expect_phase("asleep")
    tab.type("Anything?")
    expect(tab.replies).to_have_text(["Time to stretch. Up you get."])
    assert not tab.sent("playback")
    tab.button("Tap to turn on the sound").click()
    expect(tab.button("Tap to turn on the sound")).to_be_hidden()
    assert tab.sent("playback")[0]["state"] == "started"


def test_one_image_replaces_the_avatar_is_kept_and_can_be_put_aside(voice_rig):
    def choose(slot, file):
        with tab.page.expect_file_chooser() as chooser:
            tab.button(slot).click()
        chooser.value.set_files(file)

    def open_images():
        tab.button("Preferences").click()
        tab.button("Choose images").click()

    image = CHECKOUT / "docs/images/web.png"
    voice_rig.server.script += [say("[Sad] Oh."), say("[Happy] Ah.")]
    tab = voice_rig.open()
    shown = tab.avatar.locator("img:visible")
    open_images()
    choose("Neutral: At rest", {"name": "me.png", "mimeType": "image/png", "buffer": b"not an image"})
    expect(tab.alert).to_contain_text("me.png is not an image")
    choose("Neutral: At rest", image)
    expect(shown).to_have_attribute("data-slot", "Neutral.rest")
    choose("Happy: At rest", image)
    expect(tab.avatar.locator("img")).to_have_count(2)

    tab.page.reload()
    tab.expect_phase("asleep")
    tab.type("It rains.")
    expect(tab.avatar).to_have_attribute("data-emotion", "Sad")
    expect(shown).to_have_attribute("data-slot", "Neutral.rest")
    tab.type("It has stopped.")
    expect(shown).to_have_attribute("data-slot", "Happy.rest")
    expect(shown).not_to_have_js_property("naturalWidth", 0)

    open_images()
    tab.button("The maid").click()
    expect(tab.avatar.locator("svg").first).to_be_visible()
