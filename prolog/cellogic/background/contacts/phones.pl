:- module(cellogic_phones,
          [ phone_part/3,               % +Part, +Text, -Piece
            phone_layout/4,             % +Home, +Layout, +Text, -Phone
            international_phone/3       % +Home, +Text, -Phone
          ]).
:- encoding(utf8).
:- use_module(library(apply), [include/3]).
:- use_module(library(lists), [append/3, member/2, memberchk/2]).
:- use_module('../../synthesis/registry').
:- use_module('../entities').
:- autoload('../facts/calling_codes', [calling_code/3, shared_area/3]).
:- background(contacts).
:- set_prolog_flag(optimise, true).

/** <module> Phone numbers

A number is read by its shape, into `phone(Written, Code, National, After)`: the number as it
stands in the text, its calling code or "", its other digits, and the text that follows it.
Whether it is in service is not asked, since lists hold old and made-up numbers too.
*/

primitive(phone_part(Part), [text], text, 0.2, ["the", English, "in", input]) :-
    ( atom(Part) -> part(Part, English, _) ; true ).
primitive(phone_layout(_, Layout), [text], text, 1.1, ["the phone number in", input, "laid out as", quoted(Layout)]).
primitive(international_phone(Home), [text], text, 2.0,
          ["the phone number in", input, "with its calling code, or else", quoted(Home)]).

part(number,       "phone number",                      1.0).
part(digits,       "digits of the phone number",        2.2).
part(national,     "national digits of the phone number", 1.8).
part(area_code,    "area code",                         1.2).
part(local,        "phone number after its area code",  2.0).
part(extension,    "phone extension",                   0).
part(calling_code, "calling code",                      1.2).
part(country,      "country code of the phone number",  2.3).

forward(text, Values, Wanted, Step, Cost) :-
    Wanted \== [],
    sample(12, Values, Sample),
    Sample = [Text|_],
    phone(Text, _),
    include(plain_to_see, Sample, Plain),
    ( Plain == [] -> Doubt = 2.5 ; Doubt = 0 ),
    phone_step(Values, Wanted, Step, StepCost),
    Cost is Doubt + StepCost.

% Other runs of digits are as often dates, amounts or codes.
plain_to_see(Text) :-
    phone(Text, phone(Written, Code, National, _)),
    (   Code \== "" -> true
    ;   string_length(National, Length),
        ( Length =:= 10 -> true ; Length =\= 8, has_any(Written, "-( ") )
    ).

phone_step(Values, Wanted, phone_part(Part), Cost) :-
    part(Part, _, Cost),
    explains(phone_part(Part), Values, Wanted).
phone_step(Values, Wanted, Step, Cost) :-
    once(( example(Values, Wanted, Text, Output), Output \== "", phone(Text, phone(_, _, National, _)) )),
    findall(Code, ( example(Values, Wanted, Value, _), phone(Value, phone(_, Code, _, _)), Code \== "" ), Found),
    sort(Found, Codes),
    (   ( Codes == [] -> Home = "1" ; Codes = [Home] -> true ; Home = any ),
        shown_layout(National, Output, Layout),
        Step = phone_layout(Home, Layout),
        Cost = 0.3
    ;   sub_string(Output, _, 1, Left, "+"),
        sub_string(Output, _, Left, 0, Digits),
        leading_code(Digits, Shown, _),
        ( example(Values, Wanted, Local, Full), phone(Local, phone(_, "", _, _)), phone(Full, phone(_, Home, _, _))
        ->  true
        ;   Codes = [_, _|_] -> Home = ""
        ;   Home = Shown
        ),
        Step = international_phone(Home),
        Cost = 0
    ),
    overlaps(Step, Values, Wanted).

% Layout is the stretch of Output that holds the digits, with # for each.
shown_layout(Digits, Output, Layout) :-
    string_codes(Digits, [First|Rest]),
    string_codes(Output, Codes),
    append(Before, [First|After], Codes),
    masked(Rest, After, Mask),
    Mask \== [], \+ all_marks(Mask),
    !,
    (   memberchk(0'), Mask), \+ memberchk(0'(, Mask), append(_, `(`, Before)
    ->  string_codes(Layout, [0'(, 0'#|Mask])
    ;   string_codes(Layout, [0'#|Mask])
    ).

all_marks(Mask) :- \+ ( member(Code, Mask), Code =\= 0'# ).

masked([], _, []).
masked([Digit|Digits], [Code|Codes], [Mark|Mask]) :-
    (   Code == Digit
    ->  Mark = 0'#, masked(Digits, Codes, Mask)
    ;   memberchk(Code, ` -./()`), Mark = Code, masked([Digit|Digits], Codes, Mask)
    ).

%!  phone_layout(+Home, +Layout, +Text, -Phone) is semidet.
%
%   Layout has a # for each national digit. A calling code is dropped only if it is Home
%   (or Home is `any`): a foreign number in the home layout would ring somebody else.

phone_layout(Home, Layout, Text, Phone) :-
    phone(Text, phone(_, Code, National, _)),
    ( Code == "" -> true ; Code == Home -> true ; Home == any ),
    string_codes(Layout, Mask),
    string_codes(National, Digits),
    filled(Mask, Digits, Codes),
    string_codes(Phone, Codes).

filled([], [], []).
filled([Mark|Mask], Digits, [Code|Codes]) :-
    ( Mark == 0'# -> Digits = [Code|Rest] ; Code = Mark, Rest = Digits ),
    filled(Mask, Rest, Codes).

%!  international_phone(+Home, +Text, -Phone) is semidet.
%
%   Phone is in the form of E.164. A number with no calling code takes Home, and loses its trunk prefix.

international_phone(Home, Text, Phone) :-
    phone(Text, phone(_, Code, National, _)),
    (   Code \== ""
    ->  atomics_to_string(["+", Code, National], Phone)
    ;   atom_string(Key, Home),
        calling_code(Key, _, Trunk),
        ( string_concat(Trunk, Rest, National) -> true ; Rest = National ),
        ( Home == "1" -> string_length(Rest, 10) ; true ),
        atomics_to_string(["+", Home, Rest], Phone)
    ).

%!  phone_part(+Part, +Text, -Piece) is semidet.

phone_part(Part, Text, Piece) :- phone(Text, Phone), piece(Part, Phone, Piece).

piece(number,       phone(Written, _, _, _), Written).
piece(digits,       phone(Written, _, _, _), Digits) :- without(" \xA0\+-–./()", Written, Digits).
piece(national,     phone(_, _, National, _), National).
piece(calling_code, phone(_, Code, _, _), Code).
piece(area_code,    phone(_, Code, National, _), Area) :-
    north_american(Code, National),
    sub_string(National, 0, 3, _, Area).
piece(local,        phone(Written, Code, National, _), Local) :-
    north_american(Code, National),
    string_length(Written, Most),
    once(( between(7, Most, Length), sub_string(Written, _, Length, 0, Local),
           split_string(Local, "0123456789", "", [_, _, _, _, _, _, _, _]) )).      % the last seven digits
piece(extension,    phone(_, _, _, After), Extension) :-
    string_lower(After, Lower),
    pieces(Lower, " ,;.:=()", "", Words),
    (   Words = [Word|Rest],
        member(Mark, ["extension", "ext", "x", "#"]),
        string_concat(Mark, Joined, Word),
        ( Joined == "" -> Rest = [Digits|_] ; Digits = Joined ),
        all_digits(Digits)
    ->  Extension = Digits
    ;   Extension = ""
    ).
piece(country,      phone(_, Code, National, _), Country) :-
    atom_string(Key, Code),
    sub_atom(National, 0, 3, _, Area),
    ( shared_area(Key, Area, Id) -> true ; calling_code(Key, Id, _) ),
    atom_string(Id, Country).

north_american(Code, National) :- memberchk(Code, ["", "1"]), string_length(National, 10).

%!  phone(+Text, -Phone) is semidet.
%
%   Phone is the first number in Text with a calling code or ten digits as 3-3-4,
%   or else the first run of 7 to 15 digits that is no date or decimal.

phone(Text, Phone) :-
    split_string(Text, " -.()", "", Parts),
    atomics_to_string(Parts, Digits),
    (   string_length(Digits, 10), all_digits(Digits),
        split_string(Text, ".", "", Dotted), Dotted \= [_, _], Dotted \= [_, _, _, _],    % a decimal, an IP address
        split_string(Text, "", " ", [Written]), \+ string_concat(_, ".", Written)
    ->  Phone = phone(Written, "", Digits, "")
    ;   split_string(Text, "0123456789", "", [_, _, _, _, _, _, _, _|_]),
        string_codes(Text, Codes),
        runs(Codes, 0'\s, Runs),
        (   member(Run, Runs), evident(Run, Groups, Rest)
        ->  true
        ;   member(Run, Runs), possible(Run, Groups, Rest)
        ->  true
        ),
        written_phone(Groups, Rest, Phone)
    ).

% A run is a list of group(Gap, Digits, Rest): the punctuation before some digits, and the codes after them.
runs([], _, []).
runs([Code|Codes], Previous, Runs) :-
    (   ( Code >= 0'0, Code =< 0'9 ; Code == 0'+ ; Code == 0'( ),
        \+ code_type(Previous, alnum),
        opening(Gap, [Code|Codes], Start),
        groups(Gap, Start, Run, Rest)
    ->  Runs = [Run|More], runs(Rest, 0'0, More)
    ;   runs(Codes, Code, Runs)
    ).

opening(Gap, Codes, Rest) :- member(Gap, [`(+`, `+(`, `+ `, `+`, `(`, ``]), append(Gap, Rest, Codes).

groups(Gap, Codes, [group(GapText, Digits, After)|Groups], Rest) :-
    digit_codes(Codes, [Digit|More], After),
    string_codes(GapText, Gap),
    string_codes(Digits, [Digit|More]),
    (   gap_codes(After, Next, Start), Next \= [_, _, _, _|_],
        groups(Next, Start, Groups, Rest)
    ->  true
    ;   Groups = [], Rest = After
    ).

digit_codes([Code|Codes], [Code|Digits], Rest) :- Code >= 0'0, Code =< 0'9, !, digit_codes(Codes, Digits, Rest).
digit_codes(Rest, [], Rest).

gap_codes([Code|Codes], [Code|Gap], Rest) :- memberchk(Code, ` -./()\xA0\–`), !, gap_codes(Codes, Gap, Rest).
gap_codes(Rest, [], Rest).

evident(Run, Groups, Rest) :-
    Run = [group(Gap, First, _)|_],
    (   ( has_any(Gap, "+") ; Gap == "", string_concat("00", _, First), Run = [_, _|_] ),
        \+ ( First == "1", three_three_four(Run, _, _) )
    ->  possible(Run, Groups, Rest)
    ;   three_three_four(Run, Groups, Rest)
    ->  true
    ;   append(_, [group(Space, Digits, After)|Later], Run),
        sub_string(Space, _, _, _, " "),
        ( has_any(Space, "(") -> Opening = "(" ; Opening = "" ),
        three_three_four([group(Opening, Digits, After)|Later], Groups, Rest),
        Groups = [_, group(Inner, _, _)|_], Inner \== " "
    ->  true
    ).

three_three_four([One|Run], [One|Groups], Rest) :- One = group(_, "1", _), three_three_four(Run, Groups, Rest), !.
three_three_four([A, B, C|Later], [A, B, C], Rest) :-
    A = group(_, Area, _), string_length(Area, 3),
    B = group(_, Exchange, _), string_length(Exchange, 3),
    C = group(_, Line, Rest), string_length(Line, 4),
    ( Later = [group(Gap, _, _)|_] -> sub_string(Gap, _, _, _, " ") ; true ).

possible(Run, Run, Rest) :-
    append(_, [group(_, _, Rest)], Run),
    !,
    findall(Length, ( member(group(_, Digits, _), Run), string_length(Digits, Length) ), Lengths),
    findall(Digits, member(group(_, Digits, _), Run), All),
    atomics_to_string(All, Number),
    string_length(Number, Count),
    between(7, 15, Count),
    (   Run = [group(Gap, _, _)|_], Gap \== ""
    ->  true
    ;   \+ like_a_date(Lengths, Run),
        Run \= [_, group(".", _, _)],
        \+ ( Run = [_, group(".", _, _), _, _], \+ ( member(Length, Lengths), Length > 3 ) )
    ).

like_a_date([A, B, C|_], [_, group(Gap, _, _), group(Gap, _, _)|_]) :-
    Gap \== " ",
    B =< 2,
    ( A =:= 4, C =< 2 -> true ; A =< 2, C =:= 4 ).

written_phone(Groups, Rest, phone(Written, Code, National, After)) :-
    findall(Piece, ( member(group(Gap, Digits, _), Groups), member(Piece, [Gap, Digits]) ), Pieces),
    atomics_to_string(Pieces, Whole),
    (   string_concat("(", Open, Whole), \+ has_any(Open, ")") -> Written = Open ; Written = Whole ),
    string_codes(After, Rest),
    cut_at_first("(0)", Written, Head, Tail),
    string_concat(Head, Tail, Dialed),
    without(" \xA0\-–./()", Dialed, Number),
    (   (   string_concat("+", Full, Number)
        ;   string_concat("00", Full, Number), string_length(Full, Length), Length > 8
        ),
        leading_code(Full, Code, National)
    ->  true
    ;   string_length(Number, 11), string_concat("1", National, Number)
    ->  Code = "1"
    ;   all_digits(Number), Code = "", National = Number
    ).

leading_code(Digits, Code, Rest) :-
    between(1, 3, Length),
    sub_atom(Digits, 0, Length, Left, Key),
    calling_code(Key, _, _),
    !,
    atom_string(Key, Code),
    sub_string(Digits, Length, Left, 0, Rest).
