:- module(cellogic_places,
          [ country_as/4,               % +From, +Form, +Text, -Piece
            state_as/3,                 % +Form, +Text, -Piece
            currency_as/3,              % +Form, +Text, -Piece
            language_as/3               % +Form, +Text, -Piece
          ]).
:- use_module(library(lists), [member/2, memberchk/2]).
:- use_module('../../synthesis/registry').
:- use_module('../entities').
:- use_module(phones, [phone_part/3]).
:- autoload('../facts/calling_codes', [calling_code/3]).
:- autoload('../facts/countries', [country/8, country_key/2]).
:- autoload('../facts/currencies', [currency/3, currency_key/2]).
:- autoload('../facts/languages', [language/3, language_key/2]).
:- autoload('../facts/states', [state/3, state_key/2]).
:- background(contacts).

/** <module> Countries, states, currencies and languages, from any of their names and codes to any other */

primitive(country_as(From, Form), [text], text, 1.0, ["the", English, "of the country", How, input]) :-
    english(country, Form, English),
    ( atom(From) -> reading(From, How, _) ; true ).
primitive(state_as(Form), [text], text, 1.0, ["the", English, "of the state", input]) :-
    english(state, Form, English).
primitive(currency_as(Form), [text], text, 1.2, ["the", English, "of the currency", input]) :-
    english(currency, Form, English).
primitive(language_as(Form), [text], text, 1.2, ["the", English, "of the language", input]) :-
    english(language, Form, English).

english(Kind, Form, English) :- ( atom(Form) -> once(form(Kind, Form, English, _)) ; true ).

reading(name,         "named",                 0).
reading(phone,        "of the phone number",   0.4).
reading(calling_code, "with the calling code", 1.5).
reading(numeric,      "with the number",       2).

form(country,  name,          "name",              0.2).
form(country,  alpha2,        "two-letter code",   0.3).
form(country,  alpha3,        "three-letter code", 0.4).
form(country,  calling_code,  "calling code",      0.2).
form(country,  iso_name,      "ISO name",          1).
form(country,  numeric,       "ISO number",        1).
form(country,  currency,      "currency code",     1).
form(country,  currency_name, "currency",          1.2).
form(country,  language,      "main language",     1.2).
form(state,    name,          "name",              0.2).
form(state,    code,          "postal code",       0.2).
form(state,    country,       "country",           3).
form(currency, code,          "code",              0.2).
form(currency, name,          "name",              0.2).
form(currency, symbol,        "symbol",            0.4).
form(language, code,          "two-letter code",   0.2).
form(language, name,          "name",              0.2).
form(language, own_name,      "own name",          0.8).

forward(text, Values, Wanted, Step, Cost) :-
    sample(1, Values, [Text]),
    string_length(Text, Length), Length < 60,
    (   has_digit(Text)
    ->  reading(From, _, ReadingCost),
        once(( From == name ; member(Output, Wanted), \+ split_string(Output, "", "0123456789 .,:/+-()%$", [""]) )),
        country_id(From, Text, _),
        Kind = country, Step = country_as(From, Form)
    ;   ReadingCost = 0,
        named(Kind, Text, Form, Step)
    ),
    form(Kind, Form, _, FormCost),
    explains(Step, Values, Wanted),
    % A name that is found inside the text is likelier to have been copied than translated.
    (   ( Step = country_as(name, _) ; Kind == state ),
        call(Step, Text, Piece), Piece \== Text, sub_string(Text, _, _, _, Piece)
    ->  Cost is FormCost + 2.5
    ;   Cost is ReadingCost + FormCost
    ).

named(country,  Text, Form, country_as(name, Form)) :- country_id(name, Text, _).
named(state,    Text, Form, state_as(Form))         :- state_as(code, Text, _).
named(currency, Text, Form, currency_as(Form))      :- currency_as(code, Text, _).
named(language, Text, Form, language_as(Form))      :- language_as(code, Text, _).

%!  country_as(+From, +Form, +Text, -Piece) is semidet.
%
%   From `name`, Text is a letter code or a name in one of six languages.
%   A calling code that several countries share gives the largest.

country_as(From, Form, Text, Piece) :-
    country_id(From, Text, Id),
    country(Id, Alpha3, Numeric, Name, IsoName, Calling, Currency, Language),
    (   Form == currency_name -> currency(Currency, Value, _)
    ;   Form == language -> language(Language, Value, _)
    ;   true
    ),
    chosen(Form, [ name-Name, alpha2-Id, alpha3-Alpha3, calling_code-Calling, iso_name-IsoName, numeric-Numeric,
                   currency-Currency, currency_name-Value, language-Value ], Piece).

country_id(name, Text, Id) :- country_name(Text, Name), spelling_key(Name, Key), country_key(Key, Id), !.
country_id(phone, Text, Id) :- phone_part(country, Text, Code), atom_string(Id, Code).
country_id(calling_code, Text, Id) :-
    without(" +()", Text, Digits),
    ( string_concat("00", Code, Digits) -> true ; Code = Digits ),
    string_length(Code, Length), Length =< 3, all_digits(Code),
    atom_string(Key, Code),
    calling_code(Key, Id, _).
country_id(numeric, Text, Id) :-
    string_length(Text, Length), Length =< 3, all_digits(Text),
    string_concat("00", Text, Padded),
    sub_atom(Padded, _, 3, 0, Numeric),
    once(country(Id, _, Numeric, _, _, _, _, _)).

% The whole text, "Korea, South" turned round, or the end of an address. There, two letters may be a state.
country_name(Text, Text).
country_name(Text, Name) :- split_string(Text, ",", " ", [Main, Kind]), string_concat(Kind, Main, Name).
country_name(Text, Name) :-
    around_last(",;&|/0123456789", Text, _, End),
    split_string(End, "", " -", [Name]),
    string_length(Name, Length), Length > 2.

chosen(Form, Pairs, Piece) :- memberchk(Form-Value, Pairs), Value \== '', atom_string(Value, Piece).

%!  state_as(+Form, +Text, -Piece) is semidet.
%
%   Text names a state or province of the United States, Canada or Australia, looked for in that order.
%   It may follow a comma, as in "Austin, Texas".

state_as(Form, Text, Piece) :-
    once(( ( Named = Text ; around_last(",", Text, _, Named) ), spelling_key(Named, Key), state_key(Key, Id) )),
    state(Id, Code, Name),
    sub_atom(Id, 0, 2, _, Country),
    chosen(Form, [code-Code, name-Name, country-Country], Piece).

%!  currency_as(+Form, +Text, -Piece) is semidet.

currency_as(Form, Text, Piece) :-
    spelling_key(Text, Key),
    currency_key(Key, Code),
    currency(Code, Name, Symbol),
    chosen(Form, [code-Code, name-Name, symbol-Symbol], Piece).

%!  language_as(+Form, +Text, -Piece) is semidet.
%
%   Text is a name, a code of two or three letters, or a tag such as "pt-BR".

language_as(Form, Text, Piece) :-
    (   split_string(Text, "-_", "", [Tag, _]), string_length(Tag, 2) -> true ; Tag = Text ),
    spelling_key(Tag, Key),
    language_key(Key, Code),
    language(Code, Name, OwnName),
    chosen(Form, [code-Code, name-Name, own_name-OwnName], Piece).
