"""Time an upload from its last byte to the assessment on screen, and measure page weights."""

import shutil
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

import requests
from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.speed.clips import decode_video, get_4k_clip, get_clip, loop_clip
from benchmarks.speed.server import BenchmarkServer, start_server
from benchmarks.speed.timing import (
    BenchmarkConfig,
    measure_duration_s,
    measure_median_durations_s,
    print_result,
    sample_memory_mb,
)
from ml.classifier.model_card import PRETRAINED_MODEL_DIRECTORY, TYPICAL_SEI_FILE_NAME

_IS_ASSESSMENT_DISPLAYED = """() => document.querySelector("video")?.readyState > 0
    && document.querySelector("img[alt='Grad-CAM map']").naturalWidth > 0"""


def run_benchmarks(config: BenchmarkConfig) -> None:
    with start_server(config) as server:
        # Sign in first: Django refuses queries while Playwright's event loop runs.
        clinician_session = server.create_session()
        patient_session = server.create_session("patient0")
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(
                executable_path=shutil.which("chromium"),
                args=["--disable-background-networking", "--disable-component-update"],
            )
            page = _open_page(browser, server, clinician_session, width_px=1280)
            _time_uploads(config, server, partial(_time_upload, server, clinician_session, page))
            run_inspection = partial(_run_inspection, server, page)
            (inspection_s,) = measure_median_durations_s(run_inspection, round_count=5)
            print_result("Advanced mode, upload to screen", f"{inspection_s:.2f} s")
            _measure_page_weights(browser, server, patient_session)


def _time_uploads(
    config: BenchmarkConfig, server: BenchmarkServer, time_upload: Callable[[Path], float]
) -> None:
    durations_s = [time_upload(get_clip(config, 5)) for _ in range(7)]
    print_result(
        "5 s of 1080p30, last byte to screen",
        f"median {median(durations_s):.2f} s, maximum {max(durations_s):.2f} s",
    )
    worker = max(server.find_processes("qcluster"), key=lambda process: process.memory_info().rss)
    large_clip = get_4k_clip(config)
    for name, video_path in (
        ("15 s of 1080p30", get_clip(config, 15)),
        ("150 s of 1080p30", loop_clip(get_clip(config, 15), 10)),
        ("30 s of 4K60 HEVC", large_clip),
    ):
        with sample_memory_mb(lambda: [worker, *worker.children()]) as samples_mb:
            duration_s = time_upload(video_path)
        print_result(name, f"{duration_s:.1f} s; worker and decoder {max(samples_mb):.0f} MB")
    decoding_s = measure_duration_s(partial(decode_video, large_clip))
    print_result("30 s of 4K60 HEVC, decoding alone", f"{decoding_s:.1f} s")


def _time_upload(
    server: BenchmarkServer, session: requests.Session, page: Page, video_path: Path
) -> float:
    recording_id, sent_at = server.upload_video(session, video_path)
    page.goto(f"{server.url}/walks/{recording_id}/", wait_until="commit")
    page.wait_for_function(_IS_ASSESSMENT_DISPLAYED, polling=50, timeout=600_000)
    duration_s = time.perf_counter() - sent_at
    server.wait_for_analysis(session, recording_id)
    # Retract it, so that the next upload of this video is not detected as its duplicate.
    session.post(f"{server.url}/api/recordings/{recording_id}/retraction/", {"reason": "Timed"})
    return duration_s


def _run_inspection(server: BenchmarkServer, page: Page) -> None:
    page.goto(f"{server.url}/advanced/")
    image_path = PRETRAINED_MODEL_DIRECTORY / TYPICAL_SEI_FILE_NAME
    page.get_by_label("GEI or SEI").set_input_files(image_path)
    page.get_by_role("button", name="Classify it").click()
    page.get_by_text("Channel 1 of").wait_for()


def _measure_page_weights(
    browser: Browser, server: BenchmarkServer, session: requests.Session
) -> None:
    """Print the bytes that a phone transfers for each patient page, videos excluded."""
    patient_path = f"/patients/{server.large_patient_id}/"
    paths = {
        "home": patient_path,
        "upload": f"{patient_path}upload/",
        "recording list": f"{patient_path}walks/",
        "recording": f"/walks/{server.recording_id}/",
    }
    for name, path in paths.items():
        page = _open_page(browser, server, session, width_px=390)
        page.goto(server.url + path, wait_until="networkidle")
        entries = page.evaluate("() => performance.getEntries().map(e => [e.name, e.transferSize])")
        byte_count = sum(
            size or 0 for url, size in entries if not url.endswith(("/video/", "/original/"))
        )
        print_result(f"Patient page: {name}", f"{byte_count / 1000:.0f} kB, with an empty cache")


def _open_page(
    browser: Browser, server: BenchmarkServer, session: requests.Session, width_px: int
) -> Page:
    page = browser.new_page(viewport={"width": width_px, "height": 800})
    page.context.add_cookies(
        [
            {"name": cookie.name, "value": cookie.value or "", "url": server.url}
            for cookie in session.cookies
        ]
    )
    return page
