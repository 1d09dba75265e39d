openapi: 3.0.3
info: { title: Billing, version: "1" }
servers: [{ url: "https://billing.example.com" }]
security: [{ apiKey: [] }]
paths:
  /invoices:
    get:
      operationId: listInvoices
      summary: List invoices
      parameters: [{ name: customer, in: query, schema: { type: string } }]
      responses: { "200": { description: The invoices } }
    post:
      operationId: createInvoice
      summary: Issue an invoice
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/Invoice" } } }
      responses: { "201": { description: Issued } }
  /invoices/{id}:
    delete:
      operationId: deleteInvoice
      summary: Delete a draft invoice
      parameters: [{ name: id, in: path, required: true, schema: { type: string } }]
      responses: { "204": { description: Deleted } }
components:
  securitySchemes:
    apiKey: { type: apiKey, in: header, name: X-Api-Key }
  schemas:
    Invoice:
      type: object
      required: [customer, cents]
      properties:
        customer: { type: string }
        cents: { type: integer, minimum: 1 }
