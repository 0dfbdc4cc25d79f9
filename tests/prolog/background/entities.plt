:- module(test_entities, []).
:- encoding(utf8).
:- use_module(library(plunit)).
:- use_module('../../../prolog/cellogic/background/categories').
:- use_module('../../../prolog/cellogic/background/contacts').
:- use_module('../../../prolog/cellogic/background/names').
:- use_module('../../../prolog/cellogic/background/web').

% gives(Step, Text, Result), where a failure is `none`.
gives(name_part(first), "Prof. Dr. Ada B. King", "Ada").
gives(name_part(first), "King, Ada", "Ada").
gives(name_part(first), "Mr. King", none).
gives(name_part(last), "Tom Hart, Sr.", "Hart").
gives(name_part(last), "Sr. Tomás Ortega y Gasset", "Ortega y Gasset").
gives(name_part(last), "Piet van der Berg PhD", "van der Berg").
gives(name_part(last), "de la Cruz, Jr., Ana", "de la Cruz").
gives(name_part(last), "'Ada King-Noel'", "King-Noel").
gives(name_part(last), "Pat O'Neil <pat@example.com>", "O'Neil").
gives(name_part(last), "Bank of Ireland", none).
gives(name_part(last), "Room 12", none).
gives(name_part(middle), "King, Ada Mary Jo", "Mary Jo").
gives(name_part(middle), "Ada King", "").
gives(name_part(title), "Ada King, M.D.", "M.D.").
gives(name_part(salutation), "Ada King, M.D.", "").
gives(name_part(suffix), "Tom Hart III", "III").
gives(name_part(nickname), "Thomas \"Tom\" Hart", "Tom").
gives(name_part(short), "Ada Mary King", "Ada M.").
gives(name_initial(first), "dr. émile roux", "É").
gives(name_initials(plain, ".", " "), "J.R. van Dam", "J. R. D.").
gives(name_login(like("flast")), "Ms. Ana de la Cruz", "adelacruz").
gives(name_login(starts(3)), "Bo O'Neil", "boone").
gives(capitalized_name(whole), "DR. VAN MCKAY-O'NEIL III", "Dr. Van McKay-O'Neil III").
gives(capitalized_name(whole), "piet van der DeWitt", "Piet van der DeWitt").

gives(email_part(address), "Ask Ada (ada.k+news@mail.example.co.uk).", "ada.k+news@mail.example.co.uk").
gives(email_part(mailbox), "ada.k+news@example.com", "ada.k").
gives(email_part(registered), "ada@mail.example.co.uk", "example.co.uk").
gives(email_part(organization), "ada@mail.example.de", "example").
gives(email_part(user), "meet me @noon or 3@5", none).

gives(phone_part(number), "order 2021-03-04, call (202) 555-0143 12 times", "(202) 555-0143").
gives(phone_part(number), "2021-03-04", none).
gives(phone_part(number), "1234567.891", none).
gives(phone_part(number), "192.168.10.11", none).
gives(phone_part(area_code), "+1 (202) 555-0143", "202").
gives(phone_part(local), "(202) 555-0143", "555-0143").
gives(phone_part(local), "202 555 01 43", "555 01 43").
gives(phone_part(extension), "202-555-0143, Ext. 77", "77").
gives(phone_part(national), "+44 (0)20 7946 0958", "2079460958").
gives(phone_part(country), "+1 416 555 0143", "CA").
gives(phone_layout("1", "###.###.####"), "1-202-555-0143", "202.555.0143").
gives(phone_layout("1", "###.###.####"), "555-0143", none).
gives(phone_layout("1", "###.###.####"), "+44 20 7946 0958", none).
gives(international_phone("44"), "020 7946 0958", "+442079460958").
gives(international_phone("39"), "06 1234 5678", "+390612345678").
gives(international_phone("1"), "0049 30 123456", "+4930123456").
gives(international_phone("1"), "555-0143", none).

gives(country_as(name, alpha3), "cote d'ivoire", "CIV").
gives(country_as(name, name), "ESPAÑA", "Spain").
gives(country_as(name, calling_code), "U.K.", "44").
gives(country_as(numeric, alpha2), "36", "AU").
gives(country_as(calling_code, name), "+351", "Portugal").
gives(country_as(name, currency_name), "JP", "Japanese Yen").
gives(country_as(name, name), "Atlantis", none).
gives(state_as(code), "québec", "QC").
gives(state_as(name), "WA", "Washington").
gives(currency_as(code), "€", "EUR").
gives(language_as(name), "deu", "German").

gives(address_part(city), "9 N Main Street Salt Lake City UT 84101", "Salt Lake City").
gives(address_part(city), "5 Oak St St. Louis MO", "St. Louis").
gives(address_part(city), "5 Oak St, New York", "New York").
gives(address_part(city), "Ringstraße 5, 10115 Berlin, Germany", "Berlin").
gives(address_part(state), "5 Oak St NE", "").
gives(address_part(state), "5 Oak St NE, Omaha NE", "NE").
gives(address_part(state_code), "5 Oak St, Wheeling West Virginia", "WV").
gives(address_part(line), "Ada King, 12345 Oak Hill Rd SW Apt 4B Reno NV", "12345 Oak Hill Rd SW").
gives(address_part(unit), "5 Oak St Apt 4B, Miami, FL 33101", "Apt 4B").
gives(address_part(unit), "5 Oak St, Miami, FL 33101", "").
gives(address_part(box), "P.O. Box 12, Reno, NV", "P.O. Box 12").
gives(address_part(postal_code), "12345 Oak St, Reno, NV", "").
gives(address_part(postal_code), "5 Oak St, Ottawa ON K1A 0B1", "K1A 0B1").
gives(address_part(zip5), "5 Oak St, Reno NV 89501-1234", "89501").
gives(address_part(zip5), "5 Oak St, Ottawa ON K1A0B1", none).
gives(address_part(city), "no address given", none).
gives(street_words(short), "7 West Court Road, Suite 2", "7 W Court Rd, Ste 2").
gives(street_words(long), "5 OAK ST, ST LOUIS, MO", "5 OAK STREET, ST LOUIS, MO").

gives(url_part(address), "(see https://example.com/a_(b)/c?d=1).", "https://example.com/a_(b)/c?d=1").
gives(url_part(host), "ftp://ada:secret@files.example.com:21/x", "files.example.com").
gives(url_part(port), "example.com:8080/x", "8080").
gives(url_part(host), "example.com/@ada/notes", "example.com").
gives(url_part(host), "example.com/go?to=https://example.org", "example.com").
gives(url_part(registered), "https://a.b.example.com.au", "example.com.au").
gives(url_part(origin), "https://example.com/a?b#c", "https://example.com").
gives(url_part(host), "3.14", none).
gives(url_parameter("q"), "http://example.com/?aq=1&q=caf%C3%A9+noir#top", "café noir").
gives(url_segment(2), "http://example.com/a/b/", "b").
gives(path_part(stem), "C:\\old.files\\notes.v2.txt", "notes.v2").
gives(path_part(extension), "/home/ada/.profile", "").
gives(path_part(parent), "a/b\\c.txt", "b").
gives(media_type_as(type), "photo.JPG", "image/jpeg").
gives(media_type_as(extension), "text/csv; charset=utf-8", "csv").
gives(ip_address_as(integer), "from 192.0.2.1:80", "3221225985").
gives(ip_address_as(dotted), "::ffff:c000:201", "192.0.2.1").
gives(ip_address_as(short), "2001:0DB8:0:0:1:0:0:1", "2001:db8::1:0:0:1").
gives(ip_address_as(full), "::1", "0000:0000:0000:0000:0000:0000:0000:0001").
gives(ip_address_as(integer), "192.0.2.256", none).
gives(ip_address_as(full), "10:22:31", none).
gives(color_as(hex), "Dark Orange", "FF8C00").
gives(color_as(name), "rgb(0, 0, 128)", "navy").
gives(color_as(hsl(", ")), "#336699", "210, 50%, 40%").
gives(color_as(hex), "hsl(210, 50%, 40%)", "336699").
gives(color_as(cmyk(",")), "#f00", "0,1,1,0").
gives(color_as(hex), "300,0,0", none).
gives(isbn_as(isbn13), "ISBN 0-306-40615-2", "978-0-306-40615-7").
gives(isbn_as(isbn10), "9780804429573", "080442957X").
gives(isbn_as(isbn13), "0-306-40615-3", none).
gives(isbn_as(completed), "03600029145", "036000291452").

gives(category_value(["male"-"1", "F"-"2"]), "Woman", "2").
gives(category_value(["n.y.c."-"New York City"]), "new york  city", "New York City").
gives(category_value(["San Francisco"-"1"]), "S.F.", "1").
gives(category_value(["Marketing"-"1", "Sales"-"2"]), "Marketnig", "1").
gives(category_value(["Marketing"-"1", "Markets"-"2"]), "Mark", none).
gives(category_value(["Iran"-"1"]), "Iraq", none).
gives(category_value(["Grade A"-"1"]), "Grade B", none).
gives(category_value(["1.5"-"low"]), "15", none).
gives(category_value(["A"-"4"]), "A-", none).
gives(synonym_value(answer, ["1", "0"]), "NO", "0").

:- begin_tests(entities).

test(steps, [forall(gives(Step, Text, Expected)), Result == Expected]) :-
    ( call(Step, Text, Value) -> Result = Value ; Result = none ).

test(odd_text_raises_no_error, [forall(member(Text, ["", " ", ",", "'", "@", "+", "µÿ ß", "(", "::", "#", "1.", "."]))]) :-
    forall(gives(Step, _, _), ( call(Step, Text, Value) -> string(Value) ; true )).

:- end_tests(entities).
