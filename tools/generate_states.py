"""Write facts/states.pl: the states and provinces of the United States, Canada and Australia."""

from i18naddress import get_validation_rules, load_validation_data

from tools.entity_facts import index, source, write

if __name__ == "__main__":
    rows, names = [], []
    for country in ("US", "CA", "AU"):
        entry = load_validation_data(country.lower())[country]
        for code, name in zip(entry["sub_keys"].split("~"), entry["sub_names"].split("~"), strict=True):
            rows.append((f"{country}-{code}", code, name))
            names.append((f"{country}-{code}", f"{country}-{code}"))
        for code, name in get_validation_rules({"country_code": country}).country_area_choices:
            names += [(code, f"{country}-{code}"), (name, f"{country}-{code}")]
    write(
        "states",
        [source("google-i18n-address", "BSD-3-Clause; data from Google's address metadata, CC-BY-4.0")],
        {"state(Id, Code, Name)": rows, "state_key(Key, Id)": index(names)},
    )
