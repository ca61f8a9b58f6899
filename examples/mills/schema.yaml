types:
  Company: A business of any size.
  Person: A named human being.
  City: A town or city.

relations:
  based in:
    definition: The company has its head office in the city.
    subject: Company
    object: City
    single: true
  supplies:
    definition: The subject sells goods to the object.
    subject: Company
    object: Company
  partners with:
    definition: The two companies work together as equals.
    subject: Company
    object: Company
    symmetric: true
  runs:
    definition: The person leads the company.
    subject: Person
    object: Company
  founded on:
    definition: When the company was founded.
    subject: Company
    object: date
    single: true
  raised:
    definition: Money that investors put into the company.
    subject: Company
    object: money
