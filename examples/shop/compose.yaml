services:
  web:
    build: web
    depends_on: [orders]
  orders:
    build: orders
    depends_on: [db]
  db:
    image: postgres:17
