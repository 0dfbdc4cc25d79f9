:- module(cellogic_names,
          [ name_part/3,                % +Part, +Text, -Piece
            name_initial/3,             % +Part, +Text, -Initial
            name_login/3,               % +Style, +Text, -Login
            name_initials/5,            % +Part, +Mark, +Separator, +Text, -Initials
            capitalized_name/3          % +Part, +Text, -Piece
          ]).
:- encoding(utf8).
:- use_module(library(apply), [exclude/3, include/3, maplist/3, partition/4]).
:- use_module(library(lists), [append/2, append/3, last/2, member/2, memberchk/2]).
:- use_module('../synthesis/registry').
:- use_module(entities).
:- use_module(letters, [sentence_case/2, title_case/2, upper_case/2]).
:- background(names).
:- set_prolog_flag(optimise, true).

/** <module> People's names

A name is read in either order ("Dr. Ana de la Cruz", "de la Cruz, Ana") into
`person(Titles, Given, Surname, Suffixes, Nickname)`, all but the last being lists of words.
*/

primitive(name_part(Part), [text], text, 0.3, ["the", English, "in", input]) :-
    english(Part, English).
primitive(capitalized_name(Part), [text], text, 0.8, ["the", English, "in", input, "with a name's capitals"]) :-
    english(Part, English).
primitive(name_initial(Part), [text], text, 0.5, ["the initial of the", English, "in", input]) :-
    english(Part, English).
primitive(name_login(starts(Count)), [text], text, 2.0, ["the first", Count, "letters of each name in", input]).
primitive(name_login(like(Model)), [text], text, 2.0, ["the name in", input, "as a login like", quoted(Model)]).
primitive(name_initials(Part, Mark, Separator), [text], text, 1.6,
          ["the initials of the", English, "in", input,
           "each followed by", quoted(Mark), "and parted by", quoted(Separator)]) :-
    english(Part, English).

english(Part, English) :- ( atom(Part) -> part(Part, English, _) ; true ).

part(first,      "first name",                     0).
part(last,       "surname",                        0).
part(middle,     "middle name",                    0.4).
part(title,      "title or degree",                -0.5).
part(salutation, "title",                          0.3).
part(suffix,     "suffix",                         0.1).
part(nickname,   "nickname",                       0).
part(given,      "first and middle names",         0.9).
part(short,      "first name and middle initials", 1.2).
part(family,     "surname without its particles",  1.0).
part(surnames,   "names after the first",          1.2).
part(plain,      "name without titles",            1.2).
part(whole,      "name",                           1.0).

% On a column of plain two-word names, cutting a word does the same and is faster.
forward(text, Values, Wanted, Step, Cost) :-
    Wanted \== [],
    sample(30, Values, Sample),
    Sample = [Text|_],
    person(Text, _),
    findall(Person, ( member(Each, Sample), person(Each, Person) ), People),
    length(Sample, Count), length(People, Read), Read * 10 >= Count * 7,
    include(two_names, People, Full), length(Full, Whole), Whole * 2 > Read,
    column_cost(People, Sample, ColumnCost),
    part(Part, _, PartCost),
    part_step(Part, Sample, Values, Wanted, Step),
    (   Step = capitalized_name(_), member(Name, Sample), inner_capital(Name)
    ->  ( Part == whole -> Cost = 0 ; Cost = 0.3 )
    ;   Step == name_part(first),
        forall(example(Values, Wanted, Name, _), ( name_part(first, Name, First), initial(First) ))
    ->  Cost is ColumnCost + 1.5        % the examples show only initials
    ;   Cost is ColumnCost + PartCost
    ).

inner_capital(Text) :-
    string_lower(Text, Lower),
    once(( member(Start, [" mc", " o'", " o’"]), sub_string(Lower, _, _, Left, Start), Left > 2 )).

column_cost(People, Texts, Cost) :-
    (   member(Person, People), telling(Person)
    ->  Cost = -0.7                     % titles and initials show that these are people
    ;   partition(has_comma, Texts, [_|_], Straight)
    ->  ( Straight == [] -> Cost = 3.2 ; Cost = 0.4 )      % "Lyon, France" has this shape too
    ;   memberchk(person(_, [_, _|_], _, _, _), People), memberchk(person(_, [_], [_], _, _), People)
    ->  Cost = 1.1
    ;   Cost = 2.1
    ).

has_comma(Text) :- has_any(Text, ",").

two_names(person(Titles, Given, [_|_], _, _)) :- ( Given \== [] -> true ; Titles \== [] ).

telling(person([_|_], _, _, _, _)).
telling(person(_, [_, Middle|_], _, _, _)) :- initial(Middle).
telling(person(_, _, [Word, _|_], _, _)) :- string_lower(Word, Word), word_is(particle, Word).
telling(person(_, _, _, [_|_], _)).
telling(person(_, [_|_], [_|_], _, Nickname)) :- Nickname \== "".

part_step(Part, _, Values, Wanted, name_part(Part)) :-
    Part \== whole,
    (   memberchk(Part, [first, middle, last, family])
    ->  overlaps(name_initial(Part), Values, Wanted)
    ;   overlaps(name_part(Part), Values, Wanted)
    ).
part_step(Part, _, Values, Wanted, name_initial(Part)) :-
    memberchk(Part, [first, middle, last, family]),
    overlaps(name_initial(Part), Values, Wanted).
part_step(first, _, Values, Wanted, name_login(Style)) :-
    ( between(2, 4, Count), Style = starts(Count) ; login(Model, _, _, _), Style = like(Model) ),
    explains(name_login(Style), Values, Wanted).
part_step(Part, Sample, Values, Wanted, capitalized_name(Part)) :-
    memberchk(Part, [last, plain, whole]),
    once(( member(Text, Sample), ( string_lower(Text, Text) ; upper_case(Text, Text) ) )),
    explains(capitalized_name(Part), Values, Wanted),
    once(( member(Other, Sample),
           capitalized_name(Part, Other, Name), \+ title_case(Name, Name) )).
part_step(Part, _, Values, Wanted, name_initials(Part, Mark, Separator)) :-
    memberchk(Part, [given, plain, middle]),
    % With one initial in each example, a single name is the likelier meaning.
    once(( example(Values, Wanted, Text, _), person(Text, Person), words(Part, Person, [_, _|_]) )),
    member(Mark-Separator, [""-"", "."-"", "."-" ", ""-" "]),
    overlaps(name_initials(Part, Mark, Separator), Values, Wanted).

%!  name_part(+Part, +Text, -Piece) is semidet.
%
%   A name that lacks a first name or a surname fails. Its other parts may be empty.

name_part(whole, Text, Name) :-
    !,
    person(Text, _),
    normalize_space(string(Name), Text).
name_part(Part, Text, Piece) :-
    person(Text, Person),
    words(Part, Person, Words),
    joined(" ", Words, Piece).

words(first,      person(_, [First|_], _, _, _), [First]).
words(last,       person(_, _, [Word|Words], _, _), [Word|Words]).
words(middle,     person(_, Given, _, _, _), Middle) :- ( Given = [_|Middle] -> true ; Middle = [] ).
words(title,      person(Titles, _, _, Suffixes, _), Words) :-
    ( Titles == [] -> include(word_is(degree), Suffixes, Words) ; Words = Titles ).
words(salutation, person(Titles, _, _, _, _), Titles).
words(suffix,     person(_, _, _, Suffixes, _), Suffixes).
words(nickname,   person(_, _, _, _, Nickname), [Nickname]).
words(given,      person(_, [First|Middle], _, _, _), [First|Middle]).
words(short,      person(_, [First|Middle], _, _, _), [First|Initials]) :- maplist(initial("."), Middle, Initials).
words(family,     person(_, _, Surname, _, _), [Family]) :- last(Surname, Family).
words(surnames,   person(_, [_|Middle], Surname, _, _), Words) :- append(Middle, Surname, Words).
words(plain,      person(_, Given, Surname, _, _), Words) :- append(Given, Surname, Words).

%!  name_initial(+Part, +Text, -Initial) is semidet.

name_initial(Part, Text, Initial) :-
    name_part(Part, Text, Piece),
    ( Piece == "" -> Initial = "" ; initial("", Piece, Initial) ).

%!  name_login(+Style, +Text, -Login) is semidet.
%
%   Login is in small letters, with no spaces or apostrophes. Style is `starts(Count)`, the first letters
%   of each name but a middle initial, or `like(Model)`, where Model is the login of somebody called First Last.

name_login(starts(Count), Text, Login) :-
    integer(Count),
    login_words(plain, Text, [First|Later]),
    exclude(initial, Later, Names),
    maplist(word_start(Count), [First|Names], Starts),
    atomics_to_string(Starts, Login).
name_login(like(Model), Text, Login) :-
    once(login(Model, Left, Separator, Right)),
    login_piece(Left, Text, Head),
    login_piece(Right, Text, Tail),
    atomics_to_string([Head, Separator, Tail], Login).

login(Model, Left, Separator, Right) :-
    member(Left-Right, [first-last, f-last, first-l, last-first, last-f]),
    member(Separator, ["", ".", "_"]),
    atomics_to_string([Left, Separator, Right], Model).

login_piece(Piece, Text, Letters) :-
    (   memberchk(Piece-Part, [f-first, l-last])
    ->  login_words(Part, Text, [Word|_]), word_start(1, Word, Letters)
    ;   login_words(Piece, Text, Words), atomics_to_string(Words, Letters)
    ).

login_words(Part, Text, Words) :-
    name_part(Part, Text, Name),
    string_lower(Name, Lower),
    without(".'’", Lower, Letters),
    split_string(Letters, " ", "", Words).

word_start(Count, Word, Start) :- ( sub_string(Word, 0, Count, _, Letters) -> Start = Letters ; Start = Word ).

%!  name_initials(+Part, +Mark, +Separator, +Text, -Initials) is semidet.
%
%   Each initial is a capital followed by Mark. "J.R." gives two, and particles give none.

name_initials(Part, Mark, Separator, Text, Initials) :-
    person(Text, Person),
    words(Part, Person, Words),
    findall(Initial,
            ( member(Word, Words),
              \+ ( word_is(particle, Word), string_lower(Word, Word) ),
              pieces(Word, ".", "", Names),
              member(Name, Names),
              initial(Mark, Name, Initial) ),
            Letters),
    joined(Separator, Letters, Initials).

initial(Mark, Word, Initial) :-
    sub_string(Word, 0, 1, _, Letter),
    upper_case(Letter, Capital),
    string_concat(Capital, Mark, Initial).

initial(Word) :- split_string(Word, "", ".", [Letter]), string_length(Letter, 1).

%!  capitalized_name(+Part, +Text, -Piece) is semidet.
%
%   As name_part/3, with the capitals of McDonald, O'Neil, van der Berg and III.
%   A word that was typed in mixed case is kept, since "DeWitt" knows better than a rule.

capitalized_name(Part, Text, Name) :-
    name_part(Part, Text, Piece),
    split_string(Piece, " ", "", Words),
    ( memberchk(Part, [last, surnames]) -> Place = inside ; Place = start ),
    capitals(Words, Place, Capitalized),
    joined(" ", Capitalized, Name).

capitals([], _, []).
capitals([Word|Words], Place, [Name|Names]) :-
    string_lower(Word, Lower),
    (   Word \== Lower, \+ upper_case(Word, Word) -> Name = Word
    ;   Place == inside, Words \== [], word_is(particle, Word), \+ memberchk(Lower, ["st", "st.", "mac"])
    ->  Name = Lower
    ;   Place == inside, memberchk(Lower, ["ii", "iii", "iv", "md", "mba", "dds", "cpa"]) -> upper_case(Word, Name)
    ;   Lower == "phd" -> Name = "PhD"
    ;   split_string(Lower, "-", "", Halves),
        maplist(word_capitals, Halves, Capitalized),
        joined("-", Capitalized, Name)
    ),
    ( word_is(title, Word) -> Next = Place ; Next = inside ),
    capitals(Words, Next, Names).

word_capitals(Word, Name) :-
    (   sub_string(Word, 0, 2, Left, Start), Left > 1,
        memberchk(Start, ["mc", "o'", "o’", "d'", "d’", "l'", "l’"])
    ->  sub_string(Word, 2, Left, 0, Rest),
        sentence_case(Start, Head), title_case(Rest, Tail),
        string_concat(Head, Tail, Name)
    ;   title_case(Word, Name)
    ).

%!  person(+Text, -Person) is semidet.

person(Text, Person) :-
    (   split_string(Text, ",\"“(<0123456789@/\\:;=_|[{$%#*+?!&", "", [_]),
        \+ sub_string(Text, _, _, _, " '"), \+ sub_string(Text, 0, 1, _, "'")
    ->  name_words(Text, Words),
        in_order(Words, [], "", Person)
    ;   unwrapped(Text, Bare),
        nickname(Bare, Rest, Nickname),
        \+ has_any(Rest, "<0123456789@/\\:;=_|[{$%#*+?!&"),
        pieces(Rest, ",", " ", Fields),
        maplist(name_words, Fields, [Head|Groups]),
        partition(all_suffixes, Groups, SuffixGroups, Others),
        append(SuffixGroups, Suffixes),
        (   Others == []
        ->  in_order(Head, Suffixes, Nickname, Person)
        ;   Others = [Tail],
            surname_first(Head, Tail, Suffixes, Nickname, Person)
        )
    ).

name_words(Text, Words) :-
    pieces(Text, " \t\xA0\", "", Words),
    (   Words = [_, _, _|_]
    ->  Words \= [_, _, _, _, _, _, _, _, _|_],
        \+ ( member(Word, Words), memberchk(Word, ["-", "–", "of", "the", "and", "for", "in", "to", "is", "with"]) )
    ;   true
    ).

% Drops quotes around the whole name, and an address after it as in "Ann Lee <ann@example.com>".
unwrapped(Text, Bare) :-
    cut_at_first(" <", Text, Name, _),
    split_string(Name, "", " ", [Trimmed]),
    (   sub_string(Trimmed, 0, 1, _, Quote), memberchk(Quote, ["'", "\""]), sub_string(Trimmed, _, 1, 0, Quote)
    ->  sub_string(Trimmed, 1, _, 1, Bare)
    ;   Bare = Trimmed
    ).

nickname(Text, Rest, Nickname) :-
    (   member(Open-Close, [" \""-"\"", " ("-")", " “"-"”", " '"-"'"]),
        cut_at_first(Open, Text, Before, Inside),
        sub_string(Inside, _, _, _, Close)
    ->  cut_at_first(Close, Inside, Nickname, After),
        string_concat(Before, After, Rest)
    ;   Rest = Text, Nickname = ""
    ).

in_order(Words, Later, Nickname, person(Titles, Given, Surname, Suffixes, Nickname)) :-
    titles(Words, Titles, [Word|Rest]),
    suffixes(Rest, Names, Own),
    append(Own, Later, Suffixes),
    (   Names == []
    ->  ( Titles == [] -> Given = [Word], Surname = [] ; Given = [], Surname = [Word] )
    ;   Titles \== [], word_is(particle, Word), string_lower(Word, Word)
    ->  Given = [], Surname = [Word|Names]
    ;   Given = [Word|Middle],
        surname(Names, Middle, Surname)
    ).

surname_first(Head, Tail, Later, Nickname, person(Titles, [First|Middle], [Word|Names], Suffixes, Nickname)) :-
    titles(Head, Before, [Word|Rest]),
    suffixes(Rest, Names, Own),
    titles(Tail, After, [First|More]),
    suffixes(More, Middle, Last),
    append(Before, After, Titles),
    append([Own, Last, Later], Suffixes).

titles([Word, Next|Words], [Word|Titles], Rest) :- word_is(title, Word), !, titles([Next|Words], Titles, Rest).
titles(Words, [], Words).

suffixes([], [], []).
suffixes([Word|Words], Names, Suffixes) :-
    (   all_suffixes([Word|Words])
    ->  Names = [], Suffixes = [Word|Words]
    ;   Names = [Word|Rest], suffixes(Words, Rest, Suffixes)
    ).

all_suffixes([]).
all_suffixes([Word|Words]) :-
    word_key(Word, Key),
    once(( name_word(Key, generation) ; name_word(Key, degree) )),
    all_suffixes(Words).

surname([Word|Words], Middle, Surname) :-
    (   ( Words == [] ; word_is(particle, Word) ; Words = ["y", _] )
    ->  Middle = [], Surname = [Word|Words]
    ;   Middle = [Word|Rest], surname(Words, Rest, Surname)
    ).

word_is(Kind, Word) :- word_key(Word, Key), name_word(Key, Kind), !.

word_key(Word, Key) :-
    string_lower(Word, Lower),
    split_string(Lower, ".", "", Parts),
    atomic_list_concat(Parts, Key).

term_expansion(vocabulary(Kind, Words), Facts) :- findall(name_word(Word, Kind), member(Word, Words), Facts).

% Words that are often names too (Dean, Major, Ma, Ben) are left out.
vocabulary(title,
           [ mr, mrs, ms, miss, mx, mister, dr, dra, doctor, prof, profa, professor, sir, dame, lord, lady, madam,
             rev, revd, reverend, fr, father, pastor, rabbi, imam, hon, honorable, judge, sen, senator, rep, gov,
             governor, president, capt, captain, cpt, col, colonel, gen, lt, lieutenant, maj, sgt, sergeant, cpl, pvt,
             adm, cmdr, sr, sra, srta, señor, señora, señorita, doña, dña, herr, frau, mme, mlle, monsieur, madame,
             sig, dott, ing, lic, atty ]).
vocabulary(generation, [jr, sr, jnr, snr, ii, iii, iv, vii, viii]).
vocabulary(degree,
           [ phd, dphil, md, dds, dmd, dvm, esq, esquire, mba, cpa, cfa, msc, bsc, llm, llb, jd, rn, edd, psyd,
             pharmd, obe, mbe, cbe, qc, kc ]).
vocabulary(particle,
           [ van, von, der, den, de, del, della, dela, di, da, das, dos, du, la, las, le, los, ter, ten, zu, af,
             al, el, bin, bint, ibn, st, mac ]).
