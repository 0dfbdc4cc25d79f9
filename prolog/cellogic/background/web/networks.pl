:- module(cellogic_networks,
          [ ip_address_as/3             % +Form, +Text, -Address
          ]).
:- use_module(library(apply), [foldl/4, maplist/2, maplist/3]).
:- use_module(library(lists), [append/2, append/3, member/2]).
:- use_module('../../synthesis/registry').
:- use_module('../entities').
:- background(web).

/** <module> IP addresses of versions 4 and 6

An address is held as a number of 128 bits. One of version 4 lies in ::ffff:0:0/96, where version 6 maps it.
*/

primitive(ip_address_as(Form), [text], text, 2.0, ["the IP address in", input, English]) :-
    ( atom(Form) -> form(Form, English) ; true ).

form(dotted,  "as four numbers").
form(padded,  "as four numbers of three digits").
form(binary,  "in binary").
form(hex,     "in hexadecimal").
form(integer, "as a whole number").
form(short,   "in the short form of IPv6").
form(groups,  "as the eight groups of IPv6").
form(full,    "in the full form of IPv6").

forward(text, Values, Wanted, ip_address_as(Form), 0) :-
    sample(1, Values, [Text]),
    ip(Text, _),
    form(Form, _),
    \+ ( all_digits(Text), Form \== dotted, Form \== short ),
    explains(ip_address_as(Form), Values, Wanted).

%!  ip_address_as(+Form, +Text, -Address) is semidet.
%
%   Text holds an address, or is one written as a whole number.

ip_address_as(Form, Text, Address) :- ip(Text, Ip), written(Form, Ip, Address).

written(dotted, Ip, Text) :- octets(Ip, Octets), joined(".", Octets, Text).
written(padded, Ip, Text) :- octets(Ip, Octets), maplist(digits(10, 3), Octets, Parts), joined(".", Parts, Text).
written(binary, Ip, Text) :- octets(Ip, Octets), maplist(digits(2, 8), Octets, Parts), joined(".", Parts, Text).
written(hex, Ip, Text) :- ( version_4(Ip, Number) -> digits(16, 8, Number, Text) ; digits(16, 32, Ip, Text) ).
written(integer, Ip, Text) :- ( version_4(Ip, Number) -> true ; Number = Ip ), number_string(Number, Text).
written(groups, Ip, Text) :- groups(1, Ip, Groups), joined(":", Groups, Text).
written(full, Ip, Text) :- groups(4, Ip, Groups), joined(":", Groups, Text).
written(short, Ip, Text) :-
    groups(1, Ip, Groups),
    (   member(Length, [8, 7, 6, 5, 4, 3, 2]),
        length(Zeros, Length), maplist(=("0"), Zeros),
        append(Before, Rest, Groups), append(Zeros, After, Rest)
    ->  joined(":", Before, Head), joined(":", After, Tail),
        atomics_to_string([Head, "::", Tail], Text)
    ;   joined(":", Groups, Text)
    ).

version_4(Ip, Number) :- Ip >> 32 =:= 0xffff, Number is Ip /\ 0xffffffff.

octets(Ip, Octets) :-
    version_4(Ip, Number),
    findall(Octet, ( member(Shift, [24, 16, 8, 0]), Octet is Number >> Shift /\ 255 ), Octets).

groups(Width, Ip, Groups) :-
    findall(Group,
            ( between(1, 8, N), Bits is Ip >> (128 - 16 * N) /\ 0xffff, digits(16, Width, Bits, Group) ),
            Groups).

digits(Base, Width, Number, Text) :- format(string(Text), "~`0t~*r~*|", [Base, Number, Width]).

ip(Text, Ip) :-
    (   all_digits(Text)
    ->  string_length(Text, Length), Length < 40,
        number_string(Number, Text),
        ( Number < 1 << 32 -> Ip is 0xffff << 32 + Number ; Number < 1 << 128, Ip = Number )
    ;   split_string(Text, " \t,;/[]()=\"'", ".", Words),
        member(Word, Words),
        (   version_6(Word, Ip) -> true
        ;   cut_at_first(":", Word, Host, _), dotted(Host, Number), Ip is 0xffff << 32 + Number
        )
    ->  true
    ).

dotted(Text, Number) :-
    split_string(Text, ".", "", Parts), Parts = [_, _, _, _],
    foldl(octet, Parts, 0, Number).

octet(Text, Number0, Number) :-
    all_digits(Text), number_string(Octet, Text), Octet < 256,
    Number is Number0 << 8 + Octet.

version_6(Text, Ip) :-
    split_string(Text, ":", "", [_, _, _|_]),
    cut_at_first("::", Text, Head, Tail),
    half(Head, Before), half(Tail, After),
    ( Head == Text -> Zeros = [] ; Zeros = [_|_] ),
    length(Groups, 8),
    once(( append(Before, Rest, Groups), append(Zeros, After, Rest) )),
    maplist(=(0), Zeros),
    foldl(shifted, Groups, 0, Ip).

shifted(Group, Number0, Number) :- Number is Number0 << 16 + Group.

half("", []) :- !.
half(Text, Groups) :- split_string(Text, ":", "", Parts), maplist(group, Parts, Lists), append(Lists, Groups).

group(Text, Groups) :-
    (   dotted(Text, Number)
    ->  High is Number >> 16, Low is Number /\ 0xffff, Groups = [High, Low]
    ;   string_length(Text, Length), Length =< 4, hex_number(Text, Group), Groups = [Group]
    ).
