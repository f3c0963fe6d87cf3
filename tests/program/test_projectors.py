import pytest

from launching import gguf, launch_fixture  # noqa: F401


@pytest.mark.parametrize(
    ("flag", "beside", "chosen"),
    [
        ("--model", ["mmproj-Seer-2B-Q8_0.gguf", "mmproj-Seer-2B-f16.gguf"], "mmproj-Seer-2B-f16.gguf"),
        ("--model", ["Seer-2B.mmproj-f16.gguf"], "Seer-2B.mmproj-f16.gguf"),
        ("--model", ["mmproj-F16.gguf", "mmproj-Seer-9B-F16.gguf"], None),
        ("--vision-model", ["mmproj-BF16.gguf", "mmproj-F16.gguf", "mmproj-F32.gguf"], "mmproj-F16.gguf"),
        ("--vision-model", ["mmproj-model-f16.gguf", "mmproj-Seer-2B-Q8_0.gguf"], "mmproj-Seer-2B-Q8_0.gguf"),
    ],
)
def test_a_local_model_takes_the_projector_beside_it(launch, user, flag, beside, chosen):
    for name in ["Seer-2B-UD-Q4_K_M.gguf", *beside]:
        user.write(name, gguf())
    launch.serve(flag, "Seer-2B-UD-Q4_K_M.gguf")
    if chosen:
        assert launch.flag("--mmproj") == str(user.folder / chosen)
    else:
        assert "--mmproj" not in launch.starts[0]["arguments"]


def test_the_projector_is_fetched_once_a_model_is_wanted_for_images(launch, user):
    launch.hub.repositories["maker/m"] = dict.fromkeys(
        ["m-Q4_K_M.gguf", "mmproj-F32.gguf", "mmproj-F16.gguf"], gguf()
    )
    for key in ("model", "vision_model", "vision_model"):
        launch.configure(**{"model": None, key: "maker/m"}, auto_start=True)
        assert user.run("-p", "Hi").returncode == 0
        launch.wait_for_engine_to_end()
    assert [path for path, _ in launch.hub.fetched] == ["m-Q4_K_M.gguf", "mmproj-F16.gguf"]
    assert launch.flag("--mmproj") == str(launch.models / "maker/m/mmproj-F16.gguf")


def test_a_repository_without_one_is_refused_before_the_download(launch, user):
    launch.hub.repositories["maker/m"] = {"m-Q4_K_M.gguf": gguf()}
    done = user.run("server", "--vision-model", "maker/m")
    assert done.returncode == 1
    assert "holds no projector" in done.stderr
    assert not launch.hub.fetched
