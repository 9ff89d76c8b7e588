"""Training for quality estimation: n-best lists, cross-encoders, trees and their fusion."""
