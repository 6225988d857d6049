"""How soon the page shows a result for 50 units, beside the time that its start page takes to load.

Both are timed by the browser's own clock, after warm-up. Run: python benchmarks/page.py
"""

import random
import shutil
import statistics
import subprocess
import sys

from playwright.sync_api import Page, sync_playwright

ROUNDS, WARM_UP = 15, 3
WORKSHEETS = {"ac1": "", "icc": "?agreement=absolute&measure=single", "alpha": ""}

LOAD = "performance.getEntriesByType('navigation')[0].loadEventEnd"
# From the press of the button until the frame that holds the estimate has been painted, and until the charts are in.
CALCULATE = """async () => {
  const until = (selector) => new Promise((resolve) => new MutationObserver(
    () => document.querySelector(selector) && resolve()).observe(document.body, { childList: true, subtree: true }));
  const [numbers, charts] = [until("#result .headline"), until("#result img")];
  const start = performance.now();
  document.getElementById("calculate").click();
  await numbers;
  await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  const painted = performance.now() - start;
  await charts;
  return [painted, performance.now() - start];
}"""


def table(command: str, seed: int) -> str:
    """50 units by 4 observers, different each time."""
    rng = random.Random(seed)
    rows = ["Unit\tO1\tO2\tO3\tO4"]
    for unit in range(1, 51):
        score, category = rng.gauss(50, 10), rng.choice("ABC")
        scores = [f"{rng.gauss(score, 3):.1f}" for _ in range(4)]
        categories = [category if rng.random() < 0.8 else rng.choice("ABC") for _ in range(4)]
        rows.append("\t".join([str(unit), *(scores if command == "icc" else categories)]))
    return "\n".join(rows)


def one_round(page: Page, command: str, seed: int) -> tuple[float, float, float]:
    """Milliseconds for the start page, the numbers and the charts."""
    page.goto("/")
    load = page.wait_for_function(LOAD).json_value()
    page.evaluate("sessionStorage.clear()")
    page.goto(f"/worksheet/{command}{WORKSHEETS[command]}")
    page.get_by_label("Paste your table").fill(table(command, seed))
    page.wait_for_selector(".reading")
    numbers, charts = page.evaluate(CALCULATE)
    return load, numbers, charts


def main() -> None:
    arguments = [sys.executable, "-m", "coincide", "app", "--no-open", "--port", "0"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True) as app, sync_playwright() as playwright:
        try:
            flags = ["--disable-background-networking"]
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
            page = browser.new_page(base_url=app.stdout.readline().strip())
            print(f"Medians of {ROUNDS}, in ms\nworksheet  start page  numbers  ratio  charts")
            for command in WORKSHEETS:
                rounds = [one_round(page, command, seed) for seed in range(WARM_UP + ROUNDS)][WARM_UP:]
                load, numbers, charts = map(statistics.median, zip(*rounds, strict=True))
                print(f"{command:9}  {load:10.0f}  {numbers:7.0f}  {numbers / load:5.2f}  {charts:6.0f}")
        finally:
            app.terminate()


if __name__ == "__main__":
    main()
