% Fill Origin with the Country in providers whose Provider is Provider in capitals.

cellogic_model(transform, 1).
source(table(sales, header, [column('Flavor', text), column('City', text), column('Tubs', integer), column('Provider', text), column('Origin', text)])).
typed([]).
relation(providers, table(providers, header, [column('Provider', text), column('Country', text), column('Milk', text)])).
fill('Origin', text, skip_blanks, ['Provider'], chain(chain(column(1), lookup(providers, 'Provider', 'Country')), upper_case)).
