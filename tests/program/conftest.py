import pytest

from bench.scripted_server import ScriptedServer, llama_routes, say
from harness import PROGRAM, User
from package_helpers import deb_prefix_fixture, debs_fixture, prefix_fixture, release_fixture  # noqa: F401


@pytest.fixture
def server():
    with ScriptedServer() as scripted:
        yield scripted


@pytest.fixture
def user(tmp_path, server):
    return User(tmp_path.resolve(), server)


@pytest.fixture
def without_native_calls(server):
    server.routes = llama_routes(8192, tools=False)
    server.otherwise = lambda _: say("Thought: Done.\nAnswer: Done.")


def take_reports(directory):
    """Each is taken once, by whichever worker comes first, and stays in the directory as seen-report.PID."""
    reports = []
    for report in sorted(directory.glob("report.*")):
        try:
            reports.append(report.rename(directory / f"seen-{report.name}").read_text(errors="replace"))
        except FileNotFoundError:
            continue
    return reports


@pytest.fixture(autouse=True)
def no_sanitizer_report():
    """Fails the test if a sanitizer has left a report. See cmake/Sanitizers.cmake."""
    yield
    if reports := take_reports(PROGRAM.parent / "sanitizer-reports"):
        heading = "A sanitizer has reported. With several workers, it may be about another's test."
        pytest.fail("\n".join([heading, *reports]), pytrace=False)
