"""A stand-in for rpm, dnf, podman and find, on the state in $TOY_STATE. It runs under each of those names."""

import json
import os
import sys
from pathlib import Path

PROGRAMS = ("rpm", "dnf", "podman", "find")


class Toy:
    """`history` has the packages after each transaction, and `images` each image's names."""

    def __init__(self, path):
        self.path = Path(path)

    def read(self):
        return json.loads(self.path.read_text())

    def change(self, **parts):
        self.path.write_text(json.dumps({**(self.read() if self.path.exists() else {}), **parts}))

    def install(self, **packages):
        state = self.read()
        now = state["packages"] | {name.replace("_", "-"): it for name, it in packages.items()}
        self.change(packages=now, history=[*state["history"], now])

    def converge(self, image):
        found = next(key for key, names in self.read()["images"].items() if image in names)
        self.change(running={"nova": [image, found]})

    def rpm(self, words):
        if self.read().get("rpm_is_broken"):
            sys.exit("error: rpmdb open failed")
        for name, version in self.read()["packages"].items():
            late = f"{self.read().get('installed_at', 0)}\t{name}.noarch"
            print(late if "INSTALLTIME" in words[-1] else f"package\t{name}.noarch\t{version}")

    def dnf(self, words):
        state = self.read()
        if words[-1] == "list":
            print(f"ID | Command\n{len(state['history'])} | update")
        elif "rollback" in words:
            old, last = state["history"][int(words[-1]) - 1], state["history"][-1]
            moved = {name: it for name, it in old.items() if last[name] != it}
            if state.get("repository_is_empty"):
                sys.exit(f"Cannot find rpm nevra {min(moved)}")
            print("Dependencies resolved.", *moved, sep="\n ")
            if "--downloadonly" not in words:
                self.install(**moved)

    def podman(self, words):
        state, images = self.read(), self.read()["images"]
        key = words[-1].removeprefix("sha256:")
        if words[0] == "ps":
            print(*state["running"])
        elif "container" in words:
            up = {"Status": "running", "StartedAt": "2019-01-01T00:00:00Z"}
            found = [
                {"Name": name, "ImageName": image, "Image": key, "State": up}
                for name, (image, key) in state["running"].items()
            ]
            print(json.dumps(found, indent=4))
        elif words[0] == "inspect":
            print(
                f"{key}|[{' '.join(images[key])}]|[lab/nova@sha256:{key}]" if key in images else sys.exit(1)
            )
        elif words[0] == "pull":
            key = words[-1].rpartition(":")[2]
            self.change(images={**images, key: []}) if key in state["registry"] else sys.exit("not found")
        elif words[0] == "tag":
            others = {key: [it for it in names if it != words[2]] for key, names in images.items()}
            self.change(images={**others, words[1].removeprefix("sha256:"): [words[2]]})

    def find(self, words):
        print(self.path.with_name("motd"), end="\0")


if __name__ == "__main__":
    getattr(Toy(os.environ["TOY_STATE"]), sys.argv[1])(sys.argv[2:])
