-- MySQL dump 10.13
/*!40101 SET @OLD_CHARACTER_SET_CLIENT=@@CHARACTER_SET_CLIENT */;
SET @@SESSION.SQL_LOG_BIN= 0;
CREATE DATABASE /*!32312 IF NOT EXISTS*/ `shop` /*!40100 DEFAULT CHARACTER SET utf8mb4 */;
USE `shop`;

# It's a comment too
DROP TABLE IF EXISTS `orders`;
CREATE TABLE `orders` (
  `id` bigint(20) NOT NULL AUTO_INCREMENT,
  `customer` int DEFAULT NULL COMMENT 'who\'s paying',
  `status` varchar(10) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT NULL DEFAULT 'new',
  `total` decimal(7,2) DEFAULT '0.00',
  PRIMARY KEY (`id`) USING BTREE,
  KEY `by_customer` (`customer`,`status`(3)),
  FULLTEXT KEY `words` (`status`),
  CONSTRAINT `orders_ibfk_1` FOREIGN KEY (`customer`) REFERENCES `customers` (`id`) ON DELETE CASCADE,
  CONSTRAINT `orders_chk_1` CHECK ((`status` in (_utf8mb4'new',_utf8mb4'paid'))),
  CONSTRAINT `orders_chk_2` CHECK ((`total` >= 0))
) ENGINE=InnoDB AUTO_INCREMENT=7 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci COMMENT='Orders';

LOCK TABLES `orders` WRITE;
/*!40000 ALTER TABLE `orders` DISABLE KEYS */;
INSERT INTO `orders` VALUES (1,NULL,'a\');(',1.00);
UNLOCK TABLES;

DELIMITER ;;
CREATE DEFINER=`root`@`localhost` PROCEDURE `tidy`()
BEGIN
  DECLARE n INT;
  DROP TABLE orders;
END ;;
DELIMITER ;

CREATE TABLE `customers` (
  `id` int NOT NULL,
  `email` varchar(40) DEFAULT NULL,
  `joined` datetime NULL DEFAULT CURRENT_TIMESTAMP ON UPDATE CURRENT_TIMESTAMP,
  UNIQUE KEY `email` (`email`)
) ENGINE=InnoDB;
ALTER TABLE `customers` ADD PRIMARY KEY (`id`), ADD KEY `joined` (`joined`), MODIFY `id` int NOT NULL AUTO_INCREMENT, AUTO_INCREMENT=3;
