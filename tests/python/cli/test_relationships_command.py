"""`cellogic schema --relationships`."""


def test_relationships_are_listed_down_to_the_threshold(cellogic):
    [each] = cellogic("schema", "sales.xlsx", "--relationships", "--json").json["relationships"]
    assert (each["left"], each["right_column"], each["spelling"]) == ("sales", "Provider", "as written")
    assert "sales.Provider = providers.Provider" in cellogic("schema", "sales.xlsx", "--threshold", "0.9").out
    assert "no relationship scores 1 or more" in cellogic("schema", "sales.xlsx", "--threshold", "1").out
