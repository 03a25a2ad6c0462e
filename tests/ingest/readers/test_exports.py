"""An export of an index gives the documents that it was made from."""

import pytest
from saving import Notes, save

from aboutness.errors import InputError
from aboutness.ingest.readers import read_records


@pytest.mark.parametrize(
    "content",
    [
        "_id,_index,title.raw,title,title.english,user.name.keyword\n1,a,Wind,Wind,Wind,Ann\n",
        '_id,_index,_source\n1,a,"{""title"": ""Wind"", ""user.name"": ""Ann""}"\n',
    ],
)
def test_kibana_tables(tmp_path, content):
    [record] = read_records(save(tmp_path / "a.csv", content))
    assert (record.id, record.source) == ("1", {"title": "Wind", "user.name": "Ann"})


def test_the_lists_of_a_kibana_table(tmp_path):
    content = """_id,_index,title,labels,tags\n1,a,Wind,"a, b","['c, d', 'e']"\n"""
    [record] = read_records(save(tmp_path / "a.csv", content))
    assert (record.source["labels"], record.source["tags"]) == (["a", "b"], ["c, d", "e"])


def test_a_source_cell_that_is_cut_short_is_refused(tmp_path):
    with pytest.raises(InputError, match="line 2: _source is not a JSON object"):
        list(read_records(save(tmp_path / "a.csv", "_id,_index,_source\n1,a,{\n")))


def test_a_routing_among_the_fields_of_a_hit(tmp_path):
    hit = '{"_id": "1", "fields": {"_routing": ["acme"]}, "_source": {"text": "Wind"}}'
    [record] = read_records(save(tmp_path / "a.json", hit))
    assert record.routing == "acme"


def test_columns_that_are_taken_for_copies_are_reported(tmp_path):
    file, notes = save(tmp_path / "a.csv", "id,text,search,search.keyword\n1,Hi,web,pump\n"), Notes()
    list(read_records(file, notes))
    assert "repeat others: search.keyword" in notes.text
