:- module(cellogic_hosts,
          [ host_name/1,                % +Text
            host_part/3,                % ?Part, ?English, ?Cost
            host_piece/3                % +Part, +Host, -Piece
          ]).
:- use_module(library(lists), [append/3, last/2, memberchk/2]).
:- use_module('../entities').
:- autoload('../facts/public_suffixes', [second_levels/2]).

/** <module> The parts of a host name, for URLs and email addresses */

%!  host_part(?Part, ?English, ?Cost) is nondet.

host_part(host,         "domain",                     0.2).
host_part(site,         "domain without www",         0.3).
host_part(registered,   "registered domain",          0.5).
host_part(first_label,  "first word of the domain",   0.5).
host_part(organization, "organization in the domain", 0.6).
host_part(top_level,    "top-level domain",           0.6).
host_part(suffix,       "ending of the domain",       0.7).
host_part(subdomain,    "subdomain",                  0.8).

%!  host_name(+Text) is semidet.
%
%   Text has two or more labels, and the last is a word.

host_name(Text) :-
    split_string(Text, ".", "", [First, Second|More]),
    \+ memberchk("", [First, Second|More]),
    last([Second|More], Top),
    string_length(Top, Length), Length > 1,
    \+ has_digit(Top),
    \+ has_any(Text, ",;:/()[]{}=+*&%$#!?'|").

%!  host_piece(+Part, +Host, -Piece) is semidet.

host_piece(host, Host, Host).
host_piece(site, Host, Site) :-
    ( cut_at_first(".", Host, First, Rest), string_lower(First, "www") -> Site = Rest ; Site = Host ).
host_piece(first_label, Host, Label) :- host_piece(site, Host, Site), cut_at_first(".", Site, Label, _).
host_piece(top_level, Host, Top) :- host_name(Host), around_last(".", Host, _, Top).
host_piece(registered, Host, Domain) :- labels(Host, _, Name, Suffix), joined(".", [Name|Suffix], Domain).
host_piece(organization, Host, Name) :- labels(Host, _, Name, _).
host_piece(suffix, Host, Ending) :- labels(Host, _, _, Suffix), joined(".", Suffix, Ending).
host_piece(subdomain, Host, Subdomain) :- labels(Host, Labels, _, _), joined(".", Labels, Subdomain).

labels(Host, Subdomain, Name, Suffix) :-
    host_name(Host),
    split_string(Host, ".", "", Labels),
    (   append(Subdomain, [Name, Second, Top], Labels), public_suffix(Second, Top)
    ->  Suffix = [Second, Top]
    ;   append(Subdomain, [Name, Top], Labels)
    ->  Suffix = [Top]
    ).

public_suffix(Second, Top) :-
    string_length(Top, 2),
    downcase_atom(Top, Country),
    downcase_atom(Second, Label),
    second_levels(Country, Labels),
    ( memberchk(Label, Labels) -> true ; memberchk(*, Labels) ).
