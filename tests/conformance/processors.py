"""The six processors. Each takes all its jobs in one process, apart from xsltproc, which starts at once."""

import hashlib
import os
import re
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
RUNNERS = HERE / "runners"
NODE_MODULES = HERE / "node_modules"
BUILD = HERE.parent.parent / "build" / "conformance"
SAXON_JAR = os.environ.get("SAXON_JAR", "/usr/share/java/Saxon-HE.jar")
JSOUP_JAR = os.environ.get("JSOUP_JAR", "/usr/share/java/jsoup.jar")
DOTNET = os.environ.get("DOTNET", "dotnet")
DOTNET_SETTINGS = {
    "DOTNET_CLI_TELEMETRY_OPTOUT": "1",
    "DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE": "1",
    "DOTNET_NOLOGO": "1",
    "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1",
    "MSBUILDDISABLENODEREUSE": "1",
    "UseSharedCompilation": "false",
}
_TIME_LIMIT = 900  # seconds


@dataclass(frozen=True)
class Job:
    stylesheet: Path
    page: Path
    url: str = ""


@dataclass(frozen=True)
class Outcome:
    output: bytes = b""
    error: str = ""


def _call(*words):
    environment = os.environ | DOTNET_SETTINGS
    return subprocess.run([*map(str, words)], capture_output=True, env=environment, timeout=_TIME_LIMIT)


def _said(done):
    return f"exit {done.returncode}: {(done.stderr or done.stdout).decode(errors='replace').strip()[:600]}"


def _xsltproc(jobs):
    number = re.search(r"libxslt (\d)(\d\d)(\d\d)", _call("xsltproc", "--version").stdout.decode())
    runs = [
        _call("xsltproc", "--huge", "--nonet", "--stringparam", "url", job.url, job.stylesheet, job.page)
        for job in jobs
    ]
    outcomes = [Outcome(done.stdout, _said(done) if done.returncode or done.stderr else "") for done in runs]
    return "libxslt " + ".".join(str(int(part)) for part in number.groups()), outcomes


def _batch(command, jobs):
    """A runner prints its version, and writes each job's output, or beside it the error. One job may end it."""
    with tempfile.TemporaryDirectory() as folder:
        listing = Path(folder, "jobs.tsv")
        outputs = [Path(folder, str(number)) for number in range(len(jobs))]
        lines = (f"{job.stylesheet}\t{job.page}\t{job.url}\t{file}\n" for job, file in zip(jobs, outputs, strict=True))
        listing.write_text("".join(lines), encoding="utf-8")
        done = _call(*command, listing)
        outcomes = []
        for output in outputs:
            error = output.with_suffix(".error")
            if error.exists():
                outcomes.append(Outcome(error=error.read_text(encoding="utf-8")[:600] or "failed"))
            elif done.returncode and not (output.exists() and output.stat().st_size):
                outcomes.append(Outcome(error=f"the process ended at or before this job, {_said(done)}"))
            else:
                outcomes.append(Outcome(output.read_bytes()))
    return done.stdout.decode().partition("\n")[0].strip(), outcomes


def _built(source, build):
    """A folder with the runner's binaries, made once for each version of its source."""
    files = sorted(source.iterdir()) if source.is_dir() else [source]
    folder = BUILD / hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:16]
    if not folder.exists():
        BUILD.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=BUILD) as draft:
            copies = [shutil.copy(file, draft) for file in files]
            done = build(copies, Path(draft, "out"))
            if done.returncode:
                raise RuntimeError(f"cannot build {source}: {_said(done)}")
            if not folder.exists():
                Path(draft, "out").rename(folder)
    return folder


def _java(*jars):
    classes = _built(RUNNERS / "Batch.java", lambda files, out: _call("javac", "-d", out, *files))
    return [
        "java",
        "-Xmx300m",
        "-XX:+UseSerialGC",
        "-XX:TieredStopAtLevel=1",
        "-cp",
        os.pathsep.join([str(classes), *jars]),
        "Batch",
    ]


def _dotnet():
    folder = _built(RUNNERS / "dotnet", lambda _, out: _call(DOTNET, "build", out.parent, "-c", "Release", "-o", out))
    return [DOTNET, folder / "Batch.dll"]


@dataclass(frozen=True)
class Processor:
    title: str
    run: object
    """Takes jobs, and gives the processor's version and their outcomes."""
    programs: tuple
    files: tuple = ()

    @property
    def named_as(self):
        """How a warning of `compile` names it."""
        return self.title.split()[0].removesuffix("-HE").removesuffix("JS")

    @property
    def missing(self):
        absent = [name for name in self.programs if not shutil.which(name)]
        return absent + [str(file) for file in self.files if not Path(file).exists()]


# The slowest come first, so that two at a time finish together.
PROCESSORS = {
    "saxonjs": Processor(
        "SaxonJS", lambda jobs: _batch(["node", RUNNERS / "batch.js"], jobs), ("node",), (NODE_MODULES / "saxon-js",)
    ),
    "dotnet": Processor(".NET XslCompiledTransform", lambda jobs: _batch(_dotnet(), jobs), (DOTNET,)),
    "saxon": Processor("Saxon-HE", lambda jobs: _batch(_java(SAXON_JAR), jobs), ("java", "javac"), (SAXON_JAR,)),
    "jdk": Processor("JDK XSLTC", lambda jobs: _batch(_java(), jobs), ("java", "javac")),
    "php": Processor("PHP XSLTProcessor", lambda jobs: _batch(["php", RUNNERS / "batch.php"], jobs), ("php",)),
    "xsltproc": Processor("xsltproc", _xsltproc, ("xsltproc",)),
}
