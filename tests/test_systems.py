import pytest

from note_archiver.notes.systems import placed
from note_archiver.watching.reports import Action
from tests.folders import about, apply, entries, files, planned, text, tidy, write
from tests.test_rules import note, rules, ticked
from tests.test_watching import watching

DECIMAL = {
    "Garden": "10-19 Home/11 Outside/11.01 Garden",
    "Music": "10-19 Home/12 Leisure/12.01 Music",
    "Money": "20-29 Admin/21 Finance/21.03 Money",
}
INBOX = "00-09 System/00 Meta/00.01 Inbox"
PARA = {"Garden": "1 Projects/Garden", "Music": "3 Resources/Music", "Money": "2 Areas/Money"}
ID = "0123456789abcdef0123456789abcde"


def filed_in(folders):
    return {f"{folder}/{topic}-{n}.md": about(topic, n) for topic, folder in folders.items() for n in range(8)}


@pytest.mark.parametrize(
    ("words", "is_sure"),
    [
        (note("project: new-shed", body=about("Music", 40)), True),
        (note('project: "[[New Shed]]"', body=about("Music", 40)), True),
        (note('up: "[[New Shed|shed]]"', body=about("Music", 40)), True),
        ("project:: [[New Shed]]\n" + about("Music", 40), True),
        (about("Music", 40) + "For the [[New Shed]].", False),
        (about("Music", 40) + "For the [shed](1%20Projects/New%20Shed/New%20Shed.md).", False),
    ],
)
def test_a_note_that_names_a_project_goes_there_whatever_it_is_about(root, words, is_sure):
    write(root, filed_in(PARA) | {"1 Projects/New Shed/New Shed.md": "A shed.", "n.md": words})
    entry = entries(root)["n.md"]
    assert (entry.folder, entry.ticked, entry.sure) == ("1 Projects/New Shed", True, is_sure)


@pytest.mark.parametrize("words", ["See [[Shed]] and [[Garden]].", "project:: [[Porch]]", "See [[Money]]."])
def test_two_projects_an_archived_one_or_an_area_leave_it_to_the_engine(root, words):
    write(root, filed_in(PARA) | {"1 Projects/Shed/Shed.md": "A shed.", "4 Archive/Porch/Porch.md": "A porch."})
    write(root, {"n.md": f"{words}\n{about('Music', 40)}"})
    assert entries(root)["n.md"].by == "engine"


@pytest.mark.parametrize(
    ("folders", "expected"),
    [
        (["Work", "Home"], "Boats"),
        (["2023", "2024 Trips", "3D printing"], "Boats"),
        (["01_Work", "02_Home", "99_Archive"], "03_Boats"),
        (["00 Inbox", "10 Work", "20 Home"], "30 Boats"),
        (["1. Work", "2. Home", "Attachments"], "3. Boats"),
        (["01工作", "02生活"], "03Boats"),
        (["Projects", "Areas", "Resources"], "Resources/Boats"),
        (["1-项目", "2-领域", "3-资源", "3-资源/01 书", "3-资源/02 电影"], "3-资源/03 Boats"),
    ],
)
def test_a_new_folder_is_numbered_and_placed_like_its_neighbours(folders, expected):
    assert placed("Boats", folders) == expected


def test_a_new_topic_in_a_para_vault_goes_under_resources_and_stays_there(root):
    write(root, filed_in(PARA) | {f"0 Inbox/n{n}.md": about("Boats", n) for n in range(6)})
    first = ticked(root)
    assert len(first) == 6
    assert all(folder.startswith("3 Resources/") for folder in first.values())
    assert ticked(root, refine=True) == first


def test_johnny_decimal_has_its_inbox_found_and_a_new_id_in_the_likeliest_category(root):
    boats = {f"{INBOX}/n{n}.md": about("Boats", n) + about("Boats", n + 9) + "A loan." for n in range(6)}
    write(root, filed_in(DECIMAL) | boats | {f"{INBOX}/song.md": about("Music", 40)})
    found = ticked(root)
    assert found.pop(f"{INBOX}/song.md") == DECIMAL["Music"]
    assert len(found) == 6
    for number, folder in enumerate(sorted(set(found.values())), 4):
        assert folder.startswith(f"20-29 Admin/21 Finance/21.0{number} ")


def test_watch_sees_a_nested_inbox(root):
    write(root, filed_in(DECIMAL) | {f"{INBOX}/": ""})
    with watching(root) as heard:
        write(root, {f"{INBOX}/song.md": about("Music", 90)})
        assert heard.on(f"{INBOX}/song.md").action is Action.MOVED


def test_a_projects_own_inbox_is_not_emptied(root):
    write(root, filed_in(PARA) | {"1 Projects/Garden/00 Inbox/song.md": about("Music", 40)})
    assert entries(root) == {}


def keep(title, icons="", labels=()):
    chips = "".join(f'<span class="chip label"><span class="label-name">{label}</span>\n</span>' for label in labels)
    return f"""<?xml version="1.0" ?><html><head><title>{title}</title><style>.archived {{}}</style></head>
        <body><div class="note DEFAULT"><div class="heading"><div class="meta-icons">
        {icons}</div>
        Feb 9, 2019, 8:05:11\u202fPM</div>
        <div class="title">{title}</div><div class="content">Two hinges and a tin of primer</div>
        <div class="chips">{chips}</div></div></body></html>"""


def test_keeps_labels_flags_and_date_count(root):
    write(root, {"gate.html": keep("Gate", labels=["Home &amp; yard", "errands"]), "gate.json": "{}"})
    write(root, {"door.html": keep("Door", '<span class="archived" title="Note archived"></span>')})
    write(root, {"roof.html": keep("Roof", '<span class="pinned" title="Note pinned"></span>')})
    assert ticked(root, archive=True) == {"door.html": "Archive"}
    assert set(ticked(root, archive=True, older_than="2y")) == {"door.html", "gate.html"}
    write(root, rules('tag = "home & yard", folder = "Home/{year}"'))
    assert ticked(root) == {"gate.html": "Home/2019"}


def test_notions_lines_are_tags_and_dates(root):
    header = "Cost (€): 12\r\nCreated: February 9, 2019 8:05 PM\r\nTags: errands, home\r\n"
    page = f"# Gate\r\n\r\n{header}\r\nTwo hinges and some primer.\r\n"
    write(root, {f"Gate {ID}1.md": page} | rules('tag = "home", folder = "{year}-{month}"'))
    assert ticked(root) == {f"Gate {ID}1.md": "2019-02"}


def test_notions_table_of_properties_counts_too(root):
    page = """<html><head><title>Gate</title></head><body><header><h1>Gate</h1><table class="properties"><tbody>
        <tr class="property-row"><th><span class="icon"><svg></svg></span>Created</th>
        <td><time>@February 9, 2019 8:05 PM</time></td></tr><tr class="property-row"><th>Tags</th>
        <td><span class="selected-value">errands</span><span class="selected-value">home</span></td></tr>
        </tbody></table></header><p>Two hinges and some primer.</p></body></html>"""
    write(root, {f"Gate {ID}1.html": page} | rules('tag = "home", folder = "{year}-{month}"'))
    assert ticked(root) == {f"Gate {ID}1.html": "2019-02"}


def test_rename_drops_notions_ids_and_keeps_links(root):
    pages = {
        f"Songs {ID}1.md": f"# Songs\n\n{about('Music', 40)}[Gate](Gate%20{ID}2.md)",
        f"Gate {ID}2.md": f"# Gate\n\n[Hinges](Gate%20{ID}2/Hinges%20{ID}3.md)",
        f"Gate {ID}2/Hinges {ID}3.md": "# Hinges\n\nBrass ones last.",
    }
    write(root, tidy("Garden", "Music") | pages)
    planned(root, rename=True)
    apply(root)
    assert {"Music/Songs.md", "Gate.md", f"Gate {ID}2/Hinges.md"} <= files(root)
    assert "(../Gate.md)" in text(root, "Music/Songs.md")
    assert f"(Gate%20{ID}2/Hinges.md)" in text(root, "Gate.md")


def test_an_evernote_export_gets_the_name_of_a_converter(root, cli):
    write(root, {"My Notes.enex": "<en-export/>"})
    said = cli("plan", root).stderr
    assert said.count("Yarle") == 1
    assert "no notes" not in said
