:- module(cellogic_urls,
          [ url_part/3,                 % +Part, +Text, -Piece
            url_parameter/3,            % +Name, +Text, -Value
            url_segment/3               % +N, +Text, -Segment
          ]).
:- use_module(library(lists), [last/2, member/2, memberchk/2, nth1/3, same_length/2]).
:- use_module('../../synthesis/registry').
:- use_module('../entities').
:- use_module(hosts).
:- autoload(library(uri), [uri_components/2, uri_encoded/3]).
:- background(web).

/** <module> Web addresses, alone or inside text, with or without a scheme */

primitive(url_part(Part), [text], text, 0.7, ["the", English, "of the URL in", input]) :-
    ( atom(Part) -> once(part(Part, English, _)) ; true ).
primitive(url_parameter(Name), [text], text, 0.4, ["the parameter", quoted(Name), "of the URL in", input]).
primitive(url_segment(N), [text], text, 2.4, ["step", N, "of the path of the URL in", input]).

part(address,  "full text",               0.4).
part(scheme,   "scheme",                  0.6).
part(port,     "port",                    0.6).
part(path,     "path",                    0.5).
part(file,     "last step of the path",   0.7).
part(query,    "query",                   0.6).
part(fragment, "fragment",                0.6).
part(origin,   "scheme and host",         0.8).
part(page,     "part before the query",   0.6).
part(local,    "part after the host",     0.9).
part(Part,     English,                   Cost) :- host_part(Part, English, Cost).

forward(text, Values, Wanted, Step, Cost) :-
    sample(1, Values, [Text]),
    url(Text, Url),
    Url = url(Address, _, _, _, Path, Query, _),
    (   part(Part, _, Cost), Step = url_part(Part),
        \+ ( memberchk(Part, [page, origin]), piece(Part, Url, Address) )
    ;   parameter(Query, Name, _), Step = url_parameter(Name), Cost = 0
    ;   pieces(Path, "/", "", Segments), nth1(N, Segments, _), Step = url_segment(N), Cost = 0
    ),
    overlaps(Step, Values, Wanted).

%!  url_part(+Part, +Text, -Piece) is semidet.
%
%   A part that the URL lacks is empty.

url_part(Part, Text, Piece) :-
    url(Text, Url),
    (   piece(Part, Url, Found)
    ->  Piece = Found
    ;   arg(3, Url, Host), host_piece(Part, Host, Piece)
    ).

piece(address,  url(Address, _, _, _, _, _, _), Address).
piece(scheme,   url(_, Scheme, _, _, _, _, _), Scheme).
piece(port,     url(_, _, _, Port, _, _, _), Port).
piece(path,     url(_, _, _, _, Path, _, _), Path).
piece(query,    url(_, _, _, _, _, Query, _), Query).
piece(fragment, url(_, _, _, _, _, _, Fragment), Fragment).
piece(file,     url(_, _, _, _, Path, _, _), File) :- pieces(Path, "/", "", Segments), last([""|Segments], File).
piece(page,     url(Address, _, _, _, _, _, _), Page) :- split_string(Address, "?#", "", [Page|_]).
piece(origin,   Url, Origin) :-
    piece(page, Url, Page), piece(path, Url, Path),
    string_concat(Origin, Path, Page).
piece(local,    Url, Local) :-
    piece(origin, Url, Origin), piece(address, Url, Address),
    string_concat(Origin, Local, Address).

%!  url_segment(+N, +Text, -Segment) is semidet.

url_segment(N, Text, Segment) :-
    integer(N), N > 0,
    url(Text, url(_, _, _, _, Path, _, _)),
    pieces(Path, "/", "", Segments),
    nth1(N, Segments, Segment).

%!  url_parameter(+Name, +Text, -Value) is semidet.
%
%   Value is decoded, and empty where the query has no such parameter.

url_parameter(Name, Text, Value) :-
    url(Text, url(_, _, _, _, _, Query, _)),
    (   parameter(Query, Name, Encoded)
    ->  uri_encoded(query_value, Decoded, Encoded), atom_string(Decoded, Value)
    ;   Value = ""
    ).

parameter(Query, Name, Value) :-
    pieces(Query, "&", "", Pairs),
    member(Pair, Pairs),
    cut_at_first("=", Pair, Name, Value).

url(Text, Url) :-
    pieces(Text, " \t\n\r\"<>", "", Words),
    (   member(Word, Words), has_any(Word, ".:"),
        trimmed(Word, Address),
        split_string(Address, "/", "", [Start|_]),          % a path or a query may hold @ or another URL
        (   string_concat(Start, Rest, Address), string_concat(_, ":", Start), string_concat("//", _, Rest)
        ->  Full = Address
        ;   ( Words = [_] ; string_concat("www.", _, Address) ), \+ has_any(Start, "@"), \+ has_any(Address, "\\")
        ->  string_concat("//", Address, Full)
        ),
        components(Address, Full, Url)
    ->  true
    ).

% A closing bracket belongs to the URL only if it opened there.
trimmed(Word, Address) :-
    split_string(Word, "", ".,;:!'[]", [Bare]),
    (   sub_string(Word, _, _, _, "://[") -> Address = Word
    ;   split_string(Bare, "", "().,", [Inner]),
        split_string(Inner, "(", "", Opened), split_string(Inner, ")", "", Closed),
        (   \+ same_length(Opened, Closed), string_concat(_, ")", Bare)
        ->  string_concat(Inner, ")", Address)
        ;   Address = Inner
        )
    ).

components(Address, Full, url(Address, Scheme, Host, Port, Path, Query, Fragment)) :-
    uri_components(Full, uri_components(S, A, P, Q, F)),
    text(S, Scheme), text(A, Authority), text(P, Path), text(Q, Query), text(F, Fragment),
    ( around_last("@", Authority, _, Server) -> true ; Server = Authority ),
    ( around_last(":", Server, Host, Port), all_digits(Port) -> true ; Host = Server, Port = "" ),
    ( Scheme == "" -> host_name(Host) ; Host \== "" ).

text(Component, Text) :- ( var(Component) -> Text = "" ; atom_string(Component, Text) ).
