:- module(cellogic_emails,
          [ email_part/3                % +Part, +Text, -Piece
          ]).
:- use_module(library(lists), [last/2, member/2, memberchk/2]).
:- use_module('../../synthesis/registry').
:- use_module('../entities').
:- use_module('../web/hosts').
:- background(contacts).

/** <module> Email addresses, alone or inside text */

primitive(email_part(Part), [text], text, 0.4, ["the", English, "of the email address in", input]) :-
    ( atom(Part) -> once(part(Part, English, _)) ; true ).

part(address, "full text",               0.2).
part(user,    "user",                    0.2).
part(mailbox, "user without its +tag",   1.2).
part(first,   "first word of the user",  1.3).
part(last,    "last word of the user",   1.3).
part(Part,    English,                   Cost) :- host_part(Part, English, Cost), Part \== site.

forward(text, Values, Wanted, email_part(Part), Cost) :-
    sample(1, Values, [Text]),
    email(Text, _, _),
    part(Part, _, Cost),
    (   memberchk(Part, [first, last])
    ->  email_part(last, Text, _)
    ;   overlaps(email_part(Part), Values, Wanted)
    ).

%!  email_part(+Part, +Text, -Piece) is semidet.
%
%   Reads the first address in Text. One that fills the cell may have any domain, such as `localhost`.

email_part(Part, Text, Piece) :-
    email(Text, User, Host),
    ( piece(Part, User, Host, Found) -> Piece = Found ; host_piece(Part, Host, Piece) ).

piece(address, User, Host, Address) :- atomics_to_string([User, "@", Host], Address).
piece(user,    User, _, User).
piece(mailbox, User, _, Mailbox) :- cut_at_first("+", User, Mailbox, _).
piece(first,   User, _, First) :- user_words(User, [First|_]).
piece(last,    User, _, Last) :- user_words(User, [_|Words]), last(Words, Last).

user_words(User, Words) :- cut_at_first("+", User, Mailbox, _), pieces(Mailbox, "._", "0123456789", Words).

email(Text, User, Host) :-
    sub_string(Text, _, _, _, "@"),
    !,
    split_string(Text, " \t\n\r\xA0\<>()[]{},;:\"|/?", ".!'", Words),
    member(Word, Words),
    split_string(Word, "@", "", [Before, Host]),
    ( Words = [_] -> true ; host_name(Host) ),
    ( around_last("=", Before, _, User) -> true ; User = Before ),
    User \== "",
    !.
