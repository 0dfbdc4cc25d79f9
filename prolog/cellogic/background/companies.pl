:- module(cellogic_companies,
          [ company_name/2,             % +Text, -Name
            legal_form/2                % +Text, -Form
          ]).
:- use_module(library(lists), [member/2, memberchk/2]).
:- use_module('../synthesis/registry').
:- use_module(entities, [around_last/4, explains/3, spelling_key/2]).
:- background(names).

/** <module> The names of companies, and their legal forms */

primitive(company_name, [text], text, 1.2, [input, "without its legal form"]).
primitive(legal_form,   [text], text, 1.2, ["the legal form in", input]).

forward(text, Values, Wanted, Step, 0) :-
    Values = [Text|_],
    legal_form(Text, _),
    member(Step, [company_name, legal_form]),
    explains(Step, Values, Wanted).

%!  company_name(+Text, -Name) is det.
%!  legal_form(+Text, -Form) is semidet.
%
%   "Acme Co., Ltd." has the name "Acme" and the form "Ltd.".

company_name(Text, Name) :- ( name_form(Text, Shorter, _) -> company_name(Shorter, Name) ; Name = Text ).

legal_form(Text, Form) :- name_form(Text, _, Form).

name_form(Text, Name, Form) :-
    split_string(Text, "", " ", [Trimmed]),
    around_last(" ,", Trimmed, Before, Form),
    spelling_key(Form, Key),
    memberchk(Key, [ inc, incorporated, corp, corporation, co, company, llc, llp, lp, ltd, limited, plc, pty, pvt,
                     gmbh, ag, kg, sa, sarl, sas, srl, spa, bv, nv, oy, ab ]),
    split_string(Before, "", " ,&", [Name]),
    Name \== "".
