"""Files as people really save them give the clean file's result, or a message with the cause."""

from random import Random

import pytest

from edgar_hardware import limits
from edgar_hardware.errors import InputError
from edgar_hardware.files.output import replacing
from edgar_sim.cave.file import BUILT_IN_CAVE, load_cave
from edgar_sim.scenario.file import load_scenario
from edgar_sim.trace.file import load_trace

SCENARIO = '# Höhle\nsteps = [\n  { switch = "on" },\n  { slide = ["D5"] },\n]\n'
TRACE = "t_ms,adc,größe\n0,2048,a\n2.5,3300,b\n1004,12,c\n"
SAVED_AS = {
    "BOM": lambda text: text.encode("utf-8-sig"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 without a mark": lambda text: text.encode("utf-16-be"),
    "Windows-1252": lambda text: text.encode("cp1252"),
    "stray spaces": lambda text: text.replace("\n", " \t\n ").replace(",", " ,\u00a0").encode(),
    "no last newline": lambda text: text.rstrip().encode(),
}
LOADERS = {
    "cave": load_cave,
    "scenario": lambda path: load_scenario(path, load_cave()),
    "trace": lambda path: samples(load_trace(path)),
}
CLEAN = {
    "cave": BUILT_IN_CAVE.read_text().replace("Edgar's cave", "Drachenhöhle"),
    "scenario": SCENARIO,
    "trace": TRACE,
}


def samples(trace):
    return list(zip(trace.times_ms.tolist(), trace.counts.tolist(), strict=True))


@pytest.fixture
def load(tmp_path):
    def save_and_load(kind, content):
        (tmp_path / "file").write_bytes(content if isinstance(content, bytes) else content.encode())
        return LOADERS[kind](tmp_path / "file")

    return save_and_load


@pytest.mark.parametrize("kind", CLEAN)
@pytest.mark.parametrize("way", SAVED_AS)
def test_any_way_of_saving_gives_the_clean_result(load, kind, way):
    assert load(kind, SAVED_AS[way](CLEAN[kind])) == load(kind, CLEAN[kind])


@pytest.mark.parametrize(
    "text",
    [
        TRACE,
        "t_ms;adc\n0;2048\n2,5;3300\n1004;12\n",
        "sep=;\nKüche, Sonntag;;\n;;\nADC;Notiz;T_MS\n2048;;0\n;;\n3300;a,b;2,5\n\n12;;1004\n",
        "t_ms\tadc\n0,000\t2048,00\n2,500\t3300,00\n1004,000\t12,00\n",
        "t_ms;adc\n0,0;2.048,0\n2,5;3.300,0\n1.004,0;12,0\n",
        '"t_ms","adc"\n"0","2048"\n"2,5","3300"\n"1004","12"\n',
        '"x,y",t_ms,adc\n"a,""b"",",0,2048\n5" disc,2.5,3300\n"two\nlines",1004,12',
        "t_ms,adc\n0.000000000000000000e+00,2.048000000000000000e+03\n+2.5,03300\n1004.,12\n",
        "t_ms;adc\n-0; 2 048 \n2,5;3'300\n1 004;12\n",
        "t_ms,adc,\n0.000,2048.0,\n2.500,3.3e3,\n1.004E+03,12,,\n",
    ],
)
def test_traces_out_of_spreadsheets(load, text):
    assert load("trace", text) == [(0, 2048), (2.5, 3300), (1004, 12)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("time,value\n0,1\n", "Line 2 has the columns 1: '0', 2: '1'. Choose"),
        ("Scope 1\nTime (s);Ch 1 (V)\n0;1,65\n", "Line 3 has the columns 1: '0', 2: '1,65'"),
        ("t_ms,adc\n0,1.650\n2,2.400\n", "line 2: 1.65 is no reading of the ADC in counts"),
        ("t_ms,adc\n0,32768\n2,52000\n", "--signal adc:UNIT"),
        ("t_ms,adc\n", "no row of numbers"),
        ("t_ms,adc,ADC\n0,1,2\n", "two columns are named adc"),
        ("t_ms,adc\n0,1\n2,5,2048\n", "line 3: 3 values in 2 columns"),
        ("t_ms,adc,note\n0,1,\n2,5,2048,\n", "line 3: 4 values in 3 columns"),
        ('t_ms,adc,x\n0,1,"a\nb"\n2,x,c\n4,1', "line 4: 'x'"),
        ('t_ms,adc,x\n0,1,"a\n2,1', "line 2: a quote swallows"),
        ("t_ms,adc\n0,10\n2,y\n4,x\n6,1\n", "line 3: 'y'"),
        ("t_ms,adc\n0,10\n" + "2,y\n" * 101, "line 3: 'y'"),
        ("t_ms;adc\n0;2.048\n", "without thousands separators"),
        ("t_ms;adc\n998;1\n1.000;1\n", "without thousands separators"),
        ("t_ms;adc\n999.998;1\n" + "1.000.000;1\n" * 101, "without thousands separators"),
        ("t_ms,adc\n0,1\n2,nan\n4,1", "line 3: 'nan'"),
        ("t_ms,adc\n1e999,1\n", "line 2: inf ms is no possible time"),
        ("t_ms,adc\n0,1\n2\n4,1", "line 3: ''"),
        ("t_ms,adc\nn/a,1\n2,1", "line 2: 'n/a'"),
        ("t_ms,adc\n0,4096\n", "line 2: 4096 is no reading"),
        ("t_ms,adc\n0,-1\n", "line 2: -1 is no reading"),
        ("t_ms,adc\n4,1\n\n2,1\n", "line 4: 2 ms is earlier than the row before"),
        ("t_ms,adc\n0,1\n31536000000,1\n", "past the limit of 48 hours"),
        ('t_ms,adc,x\n0,1,"a\n2,1,b\n4,1,c\n', "line 2: a quote swallows"),
        ("t_ms,adc,edgar_settings\n0,1,\n", "settings are lost"),
        ("t_ms,adc,edgar_settings\n0,1,volume=500\n", "line 2: edgar_settings: volume"),
        ("t_ms,adc,edgar_settings\n0,1,volume=5\n2,1,volume=6\n", "differs from line 2"),
    ],
)
def test_a_bad_or_ambiguous_trace_names_line_and_cause(load, text, message):
    with pytest.raises(InputError) as error:
        load("trace", text)
    assert message in str(error.value)


@pytest.mark.parametrize(("mark", "grouping"), [".,", ",."])
def test_numbers_of_every_shape_in_one_column_keep_their_values(load, mark, grouping):
    rng = Random(0)
    times_ms = sorted(round(10 ** rng.uniform(-2, 8), rng.randrange(4)) for _ in range(2000))
    local = str.maketrans(".,", mark + grouping)
    cells = [rng.choice(["{}", " {:,} ", '"{:.3f}"', "{:.12E}"]).format(t) for t in times_ms]
    rows = [f"{cell.translate(local)};{row}" for row, cell in enumerate(cells)]
    assert load("trace", "\n".join(["t_ms;adc", *rows])) == [
        (t_ms, row) for row, t_ms in enumerate(times_ms)
    ]


def test_a_trace_of_too_many_cells_is_refused(load):
    with pytest.raises(InputError, match="limit of 12000000 cells"):
        load("trace", "t_ms,adc\n0,1" + "\n" * limits.TRACE_CELLS)


@pytest.mark.parametrize("kind", CLEAN)
@pytest.mark.parametrize(
    ("content", "message"),
    [(b"", "empty"), (b"\xef\xbb\xbf \n", "empty"), (b"PK\x03\x04\x00\x81", "binary")],
)
def test_empty_and_binary_files(load, kind, content, message):
    with pytest.raises(InputError, match=message):
        load(kind, content)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("#" * limits.TOML_BYTES + "\n", "larger than the limit"),
        ("steps = " + "[" * 100_000, "nested too deeply"),
        ("a" + ".a.'b'" * 100_000 + " = 1", "nested too deeply"),
        ("steps = [" + "{}," * (limits.STEPS + 1) + "]", "more than the limit of 25000"),
        ("steps = [{ wait_ms = " + "9" * 5000 + " }]", "thousands of digits"),
        ("steps = [{ wait_ms = 0x" + "F" * 5000 + " }]", "thousands of digits|48 hours"),
        ("steps = []\ngap_mm = 0x" + "F" * 5000, "gap_mm: a number of thousands of digits"),
        ("steps = []\nformat = 0x" + "F" * 5000, "thousands of digits"),
        ('side = "' + '\\"' * 500_000, "Unterminated string"),
        ("steps = [\n{ wait_ms = 1 },\n", "at line 2, the end"),
        ('["line 9"]\n["line 9"]', "at line 2"),
        ("wind_mm_s = 3\nformat = 2", "reads format 1, not 2"),
        ("gap_mm = 4,5", "write decimals with a point"),
        ("side = “dark”", "curly quotes"),
        ("Höhlensee = { at_mm = [0, 0] }", "quotes around a key"),
        ("a = { b = 'ü', c.big lake = 1 }", "quotes around a key"),
        ("[fields.Ärger] # ö", "quotes around a key"),
        ('"Höhlensee" = [1 2]', "check the quotes, commas"),
    ],
    ids=lambda value: value[:20],
)
def test_limits_and_slips_in_toml(load, text, message):
    with pytest.raises(InputError, match=message):
        load("scenario", text)


@pytest.mark.parametrize("error", [KeyboardInterrupt, OSError])
def test_an_interrupted_output_leaves_the_old_file_and_nothing_else(tmp_path, error):
    def write():
        with replacing(tmp_path / "out.wav") as scratch:
            scratch.write_text("half")
            raise error

    (tmp_path / "out.wav").write_text("old")
    with pytest.raises((KeyboardInterrupt, InputError)):
        write()
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("out.wav", "old")]
