--
-- PostgreSQL database dump
--

\restrict 8Kq'x

SET statement_timeout = 0;
SELECT pg_catalog.set_config('search_path', '', false);
ALTER TABLE IF EXISTS ONLY public.orders DROP CONSTRAINT IF EXISTS orders_pkey;
DROP TABLE IF EXISTS public.orders;
CREATE EXTENSION IF NOT EXISTS pgcrypto WITH SCHEMA public;

CREATE FUNCTION public.touch() RETURNS trigger
    LANGUAGE plpgsql
    AS $$ BEGIN CREATE TABLE scratch (x int); RETURN NEW; END; $$;
ALTER FUNCTION public.touch() OWNER TO app;

CREATE TABLE public.orders (
    id bigint CONSTRAINT orders_id_not_null NOT NULL,
    customer integer,
    status character varying(10) DEFAULT 'new'::character varying NOT NULL COLLATE pg_catalog."C",
    total numeric(7,2) DEFAULT NULL::numeric,
    CONSTRAINT orders_status_check CHECK (((status)::text = ANY ((ARRAY['new'::character varying, 'paid'::character varying])::text[]))),
    CONSTRAINT orders_total_check CHECK ((total >= (0)::numeric))
)
WITH (fillfactor='70');
ALTER TABLE public.orders OWNER TO app;
COMMENT ON TABLE public.orders IS 'It''s; a comment';

CREATE SEQUENCE public.orders_id_seq START WITH 1 INCREMENT BY 1 NO MINVALUE CACHE 1;
ALTER TABLE public.orders_id_seq OWNER TO app;
ALTER SEQUENCE public.orders_id_seq OWNED BY public.orders.id;

CREATE TABLE public.customers (
    id integer NOT NULL,
    email character varying(40),
    joined timestamp without time zone DEFAULT now()
);
ALTER TABLE public.customers ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.customers_id_seq START WITH 1
);
CREATE VIEW public.paid AS SELECT id FROM public.orders WHERE ((status)::text = 'paid'::text);
ALTER TABLE ONLY public.orders ALTER COLUMN id SET DEFAULT nextval('public.orders_id_seq'::regclass);

COPY public.customers (id, email, joined) FROM stdin;
1	o'brien(@example.com	\N
\.

ALTER TABLE ONLY public.customers
    ADD CONSTRAINT customers_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.orders
    ADD CONSTRAINT orders_pkey PRIMARY KEY (id) INCLUDE (total);
CREATE UNIQUE INDEX customers_email ON public.customers USING btree (email DESC NULLS LAST);
CREATE INDEX orders_status ON public.orders USING btree (lower((status)::text));
ALTER TABLE ONLY public.orders
    ADD CONSTRAINT orders_customer_fkey FOREIGN KEY (customer) REFERENCES public.customers(id) ON UPDATE CASCADE ON DELETE SET NULL DEFERRABLE INITIALLY DEFERRED;
GRANT SELECT ON TABLE public.orders TO reader;

\unrestrict 8Kq'x
