:- encoding(utf8).
:- use_module(library(plunit)).
:- use_module(library(lists), [member/2]).
:- use_module('../../../prolog/cellogic/synthesis/learn').
:- use_module('../../../prolog/cellogic/synthesis/run').

% task(Examples, Others): both are pairs of an input and its output, and "" is a row left empty.
task(["salt & pepper"-"salt and pepper"], ["a & b & c"-"a and b and c", "oil"-"oil"]).
task(["red colour"-"red color", "colours of May"-"colors of May"], ["our hour"-"our hour", "colourful"-"colorful"]).
task(["a/b/c"-"a/b: c", "dd/e"-"dd: e"], ["p/q/r/s"-"p/q/r: s"]).
task(["GATTACA"-"CTAATGT", "CCGGA"-"GGCCT"], ["TTGAC"-"AACTG", "TNG"-""]).
task(["AB-12/x"-"AB12x"], ["C.D_9"-"CD9", "ef#4"-"ef4"]).
task(["AB 123 CD"-"AB123CD"], ["x-1 y"-"x-1y"]).
task(["  a   big  dog "-"a big dog"], ["no\xA0\ break"-"no break", "one"-"one"]).
task(["José Núñez"-"JOSE NUNEZ"], ["Søren Å"-"SOREN A"]).
task(["Spain[1]"-"Spain", "New Zealand*"-"New Zealand"], ["Chad†"-"Chad", "Peru [a][b]"-"Peru", "Mali"-"Mali"]).
task(["<p>Tom &amp; <b>Jerry</b></p>"-"Tom & Jerry"], ["<i>a &lt; b</i>"-"a < b"]).
task(["Ann Lee"-"Lee.......", "Bo Nakamura"-"Nakamura.."], ["Cy D Wu"-"Wu........"]).
task(["A very long name"-"A very lon...", "Short"-"Short"], ["Another long one"-"Another lo...", "Tiny"-"Tiny"]).
task(["123-45-6789"-"XXX-XX-6789"], ["98 765 4321"-"XX XXX 4321"]).
task(["anna@b.org"-"a***@b.org"], ["peter@example.net"-"p****@example.net"]).
task(["001a2b3c4d5e"-"00:1A:2B:3C:4D:5E"], ["ffeeddccbbaa"-"FF:EE:DD:CC:BB:AA"]).
task(["dueDate"-"due_date"], ["HTTPServerError"-"http_server_error", "userID"-"user_id"]).
task(["Hello, World!"-"hello-world"], ["Café au lait"-"cafe-au-lait"]).
task(["food and drug administration"-"FDA"], ["bank of new york"-"BNY"]).
task(["hello"-"5", "a big dog"-"9"], ["xy"-"2"]).
task(["pear, apple, fig, date"-"apple, date, fig, pear"], ["z, B, a"-"a, B, z"]).
task(["a,b,a,c,b"-"a,b,c"], ["x,x"-"x", "p,q,r,s,p"-"p,q,r,s"]).
task(["size=L; color=dark red; qty=2"-"dark red"], ["color=blue; size=M"-"blue", "bgcolor=x; color=tan"-"tan"]).
task(["1,\"Lee, Ann\",Oslo"-"Lee, Ann"], ["2,Bo,Rome"-"Bo", "3,\"Wu, Cy, Jr\",Bern"-"Wu, Cy, Jr"]).
task(["caf%C3%A9%20noir"-"café noir"], ["a%2Fb"-"a/b"]).
task(["cafÃ©"-"café"], ["itâ€™s"-"it’s", "naïve"-"naïve"]).
task(["hello"-"aGVsbG8="], ["é"-"w6k="]).
task(["AA"-"27", "C"-"3"], ["XFD"-"16384"]).

:- begin_tests(editing_learned).

test(fills_the_other_rows, [forall(task(Given, Others)), Filled == Others]) :-
    findall([Input]-Output, member(Input-Output, Given), Examples),
    findall([Input], member(Input-_, Others), Rows),
    learn_transform(Examples, Rows, [], learned(_, Program, _, _)),
    findall(Input-Output,
            ( member(Input-_, Others), ( run_program(Program, row(Input), Found) -> Output = Found ; Output = "" ) ),
            Filled).

:- end_tests(editing_learned).
