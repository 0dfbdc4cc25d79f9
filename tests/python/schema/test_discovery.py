"""Small invented databases, each in a naming style that people use."""

import numpy as np
import pandas as pd
import pytest

from cellogic import Workbook


def ids(count, start=1):
    return list(range(start, start + count))


def picks(values, count, seed=0):
    return [values[n] for n in np.random.default_rng([seed, count, len(values)]).integers(len(values), size=count)]


def labels(stem, count):
    return [f"{stem} {n}" for n in range(count)]


def book_of(**tables):
    return Workbook({name: pd.DataFrame(columns) for name, columns in tables.items()})


def links(**tables):
    return {str(key) for key in book_of(**tables).schema.foreign_keys}


def test_pascal_case_with_text_keys_and_roles():
    codes, buyers = [f"C{letter}XYZ" for letter in "ABCDEFGH"], picks(range(8), 40)
    assert links(
        Categories={"CategoryID": ids(4), "CategoryName": labels("kind", 4)},
        Customers={"CustomerID": codes, "CompanyName": labels("firm", 8), "Region": picks(["WA", None, "SP"], 8)},
        Employees={"EmployeeID": ids(5), "LastName": labels("name", 5), "ReportsTo": [2, None, 2, 2, 4]},
        Shippers={"ShipperID": ids(3), "CompanyName": labels("boat", 3)},
        Region={"RegionID": ids(3), "RegionDescription": ["East", "West", "North"]},
        Territories={"TerritoryID": ["01581", "01730", "02116", "98004"], "RegionID": [1, 1, 2, 3]},
        EmployeeTerritories={"EmployeeID": [1, 1, 2, 5], "TerritoryID": ["01581", "01730", "02116", "98004"]},
        Products={"ProductID": ids(12), "CategoryID": picks(ids(4), 12), "UnitsOnOrder": picks(ids(30), 12)},
        Orders={
            "OrderID": ids(40),
            "CustomerID": [codes[n] for n in buyers],
            "EmployeeID": picks(ids(5), 40),
            "ShipVia": picks(ids(3), 40),
            "ShipName": [f"firm {n}" for n in buyers],
        },
        **{"Order Details": {"OrderID": ids(40) * 2, "ProductID": picks(ids(12), 80), "Quantity": picks(ids(5), 80)}},
    ) == {
        "Employees.ReportsTo -> Employees.EmployeeID",
        "Territories.RegionID -> Region.RegionID",
        "EmployeeTerritories.EmployeeID -> Employees.EmployeeID",
        "EmployeeTerritories.TerritoryID -> Territories.TerritoryID",
        "Products.CategoryID -> Categories.CategoryID",
        "Orders.CustomerID -> Customers.CustomerID",
        "Orders.EmployeeID -> Employees.EmployeeID",
        "Orders.ShipVia -> Shippers.ShipperID",
        "Order Details.OrderID -> Orders.OrderID",
        "Order Details.ProductID -> Products.ProductID",
    }


def test_snake_case_with_qualifiers_and_one_to_one_links():
    assert links(
        film_text={"film_id": ids(20), "title": labels("film", 20)},
        language={"language_id": ids(6), "name": labels("tongue", 6)},
        film={
            "film_id": ids(20),
            "title": labels("film", 20),
            "language_id": [1] * 20,
            "original_language_id": picks([None, 2, 3], 20),
            "rental_duration": picks(ids(5), 20),
        },
        address={"address_id": ids(9), "district": picks(["north", "south"], 9)},
        staff={"staff_id": [1, 2], "address_id": [3, 4], "store_id": [1, 2], "active": [1, 1]},
        store={"store_id": [1, 2], "manager_staff_id": [1, 2], "address_id": [1, 2]},
        rental={"rental_id": ids(30), "staff_id": picks([1, 2], 30)},
    ) == {
        "film_text.film_id -> film.film_id",
        "film.language_id -> language.language_id",
        "film.original_language_id -> language.language_id",
        "staff.address_id -> address.address_id",
        "staff.store_id -> store.store_id",
        "store.manager_staff_id -> staff.staff_id",
        "store.address_id -> address.address_id",
        "rental.staff_id -> staff.staff_id",
    }


def test_camel_case_with_numbers_and_codes():
    staff, lines = [1002, 1056, 1076, 1088, 1102], ["Cars", "Ships", "Trains"]
    assert links(
        offices={"officeCode": ["1", "2", "3"], "city": ["Oslo", "Rome", "Bern"]},
        employees={"employeeNumber": staff, "officeCode": list("11233"), "reportsTo": [None, 1002, 1002, 1056, 1056]},
        customers={
            "customerNumber": ids(9, 103),
            "city": picks(["Oslo", "Rome", "Lyon", "Graz", "Bern"], 9),
            "salesRepEmployeeNumber": picks([*staff, None], 9),
        },
        productlines={"productLine": lines, "textDescription": labels("about", 3)},
        products={"productCode": labels("S10", 9), "productLine": picks(lines, 9)},
        orders={"orderNumber": ids(6), "customerNumber": picks(ids(9, 103), 6)},
        orderdetails={
            "orderNumber": ids(6) * 3,
            "productCode": picks(labels("S10", 9), 18),
            "orderLineNumber": sorted(ids(3) * 6),
        },
    ) == {
        "employees.officeCode -> offices.officeCode",
        "employees.reportsTo -> employees.employeeNumber",
        "customers.salesRepEmployeeNumber -> employees.employeeNumber",
        "products.productLine -> productlines.productLine",
        "orders.customerNumber -> customers.customerNumber",
        "orderdetails.orderNumber -> orders.orderNumber",
        "orderdetails.productCode -> products.productCode",
    }


def test_prefixed_and_glued_names():
    stock = [(part, supplier) for part in ids(6) for supplier in (part % 4 + 1, (part + 1) % 4 + 1)]
    sold = picks(stock, 30)
    assert links(
        nation={"n_nationkey": ids(5, 0), "n_name": labels("land", 5)},
        customer={"c_custkey": ids(8), "c_nationkey": picks(ids(5, 0), 8)},
        supplier={"s_suppkey": ids(4), "s_nationkey": [0, 1, 3, 4]},
        part={"p_partkey": ids(6), "p_size": picks(ids(4), 6)},
        partsupp={"ps_partkey": [p for p, _ in stock], "ps_suppkey": [s for _, s in stock]},
        orders={"o_orderkey": ids(10), "o_custkey": picks(ids(8), 10)},
        lineitem={
            "l_orderkey": ids(10) * 3,
            "l_partkey": [p for p, _ in sold],
            "l_suppkey": [s for _, s in sold],
            "l_linenumber": sorted(ids(3) * 10),
        },
    ) == {
        "customer.c_nationkey -> nation.n_nationkey",
        "supplier.s_nationkey -> nation.n_nationkey",
        "partsupp.ps_partkey -> part.p_partkey",
        "partsupp.ps_suppkey -> supplier.s_suppkey",
        "orders.o_custkey -> customer.c_custkey",
        "lineitem.l_orderkey -> orders.o_orderkey",
        "lineitem.l_partkey -> part.p_partkey",
        "lineitem.l_suppkey -> supplier.s_suppkey",
        "lineitem.l_partkey,l_suppkey -> partsupp.ps_partkey,ps_suppkey",
    }


def test_every_table_has_its_own_id():
    assert links(
        users={"id": ids(8), "name": labels("user", 8), "posts_count": picks(ids(5), 8)},
        categories={"id": ids(8), "name": labels("topic", 8), "parent_id": [0, 0, 1, 1, 2, 2, 3, 3]},
        posts={"id": ids(20), "author_id": picks(ids(8), 20), "category_id": picks(ids(8), 20), "comments": ids(20)},
        comments={"id": ids(30), "post_id": picks(ids(20), 30), "created_by": picks(ids(8), 30), "tenant_id": [1] * 30},
    ) == {
        "categories.parent_id -> categories.id",
        "posts.author_id -> users.id",
        "posts.category_id -> categories.id",
        "comments.post_id -> posts.id",
        "comments.created_by -> users.id",
    }


def test_text_keys_under_other_names_and_dangling_ones():
    ports = [f"A{a}{b}" for a in "BCDE" for b in "FGHIJ"]
    assert links(
        airlines={"carrier": ["AA", "B6", "UA"], "name": labels("line", 3)},
        airports={"faa": ports, "name": labels("port", 20), "alt": ids(20)},
        planes={"tailnum": labels("N", 16), "year": picks(ids(9, 2005), 16), "engines": picks([1, 2], 16)},
        flights={
            "year": [2013] * 200,
            "month": picks(ids(12), 200),
            "carrier": picks(["AA", "B6", "UA"], 200),
            "tailnum": picks([*labels("N", 20), None], 200),
            "origin": picks(ports[:3], 200),
            "dest": picks([*ports, "SJU"], 200),
            "diverted": picks([*ports[:5], None], 200),
        },
    ) == {
        "flights.carrier -> airlines.carrier",
        "flights.tailnum -> planes.tailnum",
        "flights.origin -> airports.faa",
        "flights.dest -> airports.faa",
        "flights.diverted -> airports.faa",
    }


def test_hand_made_sheets():
    people = ["Ann", "Bo", "Cy", "Di", "Ed"]
    assert links(
        **{
            "Price list": {"Item": ["Pen", "Ink", "Pad"], "Price": [1, 2, 3]},
            "Team": {"Name": people, "Manager": [None, "Ann", "Ann", "Bo", "Bo"], "Dept No": [10, 10, 20, 20, 30]},
            "Departments": {"No": [10, 20, 30], "Floor": [1, 2, 3]},
            "Sales 2026": {
                "Order #": ids(30),
                "What": picks(["Pen", "Ink", "Pad"], 30),
                "Sold by": picks(people, 30),
                "Qty": picks(ids(3), 30),
            },
        }
    ) == {
        "Team.Manager -> Team.Name",
        "Team.Dept No -> Departments.No",
        "Sales 2026.What -> Price list.Item",
        "Sales 2026.Sold by -> Team.Name",
    }


@pytest.mark.parametrize("order", [1, -1])
def test_a_reference_by_two_columns(order):
    sales = {"Type": ["Mint", "Mint", "Lime", "Lime"], "City": ["Oslo", "Rome"] * 2, "June": [5, 6, 7, 8]}
    provider = {"ProviderID": ids(6), "Type": ["Mint"] * 3 + ["Lime"] * 3, "City": ["Oslo", "Oslo", "Rome"] * 2}
    schema = book_of(**dict([("sales", sales), ("provider", provider)][::order])).schema
    assert list(map(str, schema.foreign_keys)) == ["provider.Type,City -> sales.Type,City"]
    assert schema.keys == {"sales": (("Type", "City"),), "provider": (("ProviderID",),)}


def test_a_link_table_has_a_key_of_two_columns():
    book = book_of(a={"a_id": [1, 2]}, b={"b_id": [1, 2]}, ab={"a_id": [1, 1, 2], "b_id": [1, 2, 2]})
    assert book.schema.keys["ab"] == (("a_id", "b_id"),)


def test_a_role_prefers_the_table_of_its_kind():
    assert links(
        Genre={"GenreId": ids(5)},
        Employee={"EmployeeId": ids(8), "manager_id": [None, 1, 1, 2, 2, 2, 3, 3]},
        Customer={"CustomerId": ids(20), "SupportRepId": picks([3, 4, 5], 20)},
        Department={"id": ids(4), "manager_id": [2, 3, 1, 2]},
    ) == {
        "Employee.manager_id -> Employee.EmployeeId",
        "Customer.SupportRepId -> Employee.EmployeeId",
        "Department.manager_id -> Employee.EmployeeId",
    }


def test_a_lone_table_refers_only_to_itself():
    columns = {"id": ids(6), "manager_id": [None, 1, 1, 2, 2, 3], "level": [1, 2, 2, 3, 3, 3], "team_id": [1, 2] * 3}
    assert links(data=columns) == {"data.manager_id -> data.id"}


@pytest.mark.parametrize(
    "tables",
    [
        {"cats": {"id": ids(5), "age": ids(5)}, "cars": {"id": ids(9), "doors": picks(ids(4), 9)}},
        {"cats": {"id": ids(5, 1001)}, "cars": {"id": ids(9, 1001)}},
        {"jan": {"Order ID": labels("o", 5), "n": ids(5)}, "feb": {"Order ID": labels("o", 5), "n": ids(5)}},
        {"rooms": {"Room": list("ABCD")}, "marks": {"Pupil": labels("p", 9), "Grade": picks(list("ABC"), 9)}},
        {"users": {"id": ids(5)}, "posts": {"id": ids(9), "user_id": ids(9, 4)}},
        {"users": {"id": ["1", "2", "3"]}, "posts": {"id": ids(4), "user_id": [1, 2, 2, 3]}},
        {"tracks": {"id": ids(9), "track_number": [1, 2, 3] * 3}},
        {"users": {"id": []}, "posts": {"id": ids(3), "user_id": [None] * 3}},
    ],
)
def test_overlap_alone_is_no_key(tables):
    assert links(**tables) == set()


def test_keys_beyond_64_bits_and_of_mixed_kinds():
    huge, mixed = [2**70, 2**70 + 1, 2**70 + 2], [1, "2b", 3]
    assert links(
        parts={"part_id": pd.Series(huge, dtype=object)},
        bins={"bin_id": mixed},
        stock={"part_id": pd.Series(huge * 2, dtype=object), "bin_id": [1, 1, 3, 3, 3, 1]},
    ) == {"stock.part_id -> parts.part_id", "stock.bin_id -> bins.bin_id"}


def test_a_repeat_after_the_first_rows_is_seen():
    assert book_of(log={"id": [*ids(5000), 7]}).schema.keys == {"log": ()}


def test_a_table_named_after_its_parents():
    assert links(
        posts={"id": ids(4)},
        tags={"id": ids(3)},
        post_tags={"post_id": [1, 1, 2], "tag_id": [1, 2, 3]},
        postviews={"id": ids(5), "post_id": [1, 1, 2, 3, 3]},
    ) == {"post_tags.post_id -> posts.id", "post_tags.tag_id -> tags.id", "postviews.post_id -> posts.id"}


def test_lower_case_exports_with_a_word_for_nothing():
    assert links(
        employee={"employeeid": ids(5), "reportsto": ["NULL", 1, 1, 1, "NULL"]},
        customer={"customerid": ids(9), "supportrepid": picks([3, 4], 9)},
        category={"categoryid": ids(4), "parentcategoryid": [None, 1, 1, 2]},
    ) == {
        "employee.reportsto -> employee.employeeid",
        "customer.supportrepid -> employee.employeeid",
        "category.parentcategoryid -> category.categoryid",
    }
